import type { Reads } from '../sse/exchange.js'

const DONE = { done: true, value: undefined } as const

/**
 * The reads of one response after another, as `yield*` would give them, but without its three promises per read,
 * which cost more than the thread's own work on an event. A response's failure is thrown into `responses`.
 */
export function chain<Frame>(responses: AsyncGenerator<Reads<Frame>, void>): AsyncIterable<Frame[]> {
  let reads: Reads<Frame> | void
  let closed = false
  /** The latest call of `next`, and how many have not settled. Those that overlap go in turn, as on a generator. */
  let latest: Promise<IteratorResult<Frame[]>>
  let open = 0
  const settle = () => open--
  const read = () => reads?.next(moveOn) ?? moveOn()

  async function moveOn(failure?: { error: unknown }): Promise<IteratorResult<Frame[]>> {
    reads = undefined
    if (!closed) reads = (await (failure ? responses.throw(failure.error) : responses.next())).value
    if (!reads) return DONE
    return closed ? reads.return() : reads.next(moveOn)
  }

  const iterator: AsyncIterableIterator<Frame[]> = {
    [Symbol.asyncIterator]: () => iterator,
    next() {
      latest = open++ > 0 ? latest.then(read, read) : read()
      latest.then(settle, settle)
      return latest
    },
    async return() {
      closed = true
      await reads?.return()
      await responses.return()
      return DONE
    },
  }
  return iterator
}
