import type { Reads } from '../sse/exchange.js'

/**
 * The reads of one response after another, as `yield*` would give them, but without its three promises per read,
 * which cost more than the thread's own work on an event. A response's failure is thrown into `responses`.
 */
export function chain<Frame>(responses: AsyncGenerator<Reads<Frame>, void>): AsyncIterable<Frame[]> {
  let reads: Reads<Frame> | void

  async function moveOn(failure?: { error: unknown }): Promise<IteratorResult<Frame[]>> {
    reads = undefined
    reads = (await (failure ? responses.throw(failure.error) : responses.next())).value
    return reads ? reads.next(moveOn) : { done: true, value: undefined }
  }

  const iterator: AsyncIterableIterator<Frame[]> = {
    [Symbol.asyncIterator]: () => iterator,
    next: () => reads?.next(moveOn) ?? moveOn(),
    async return() {
      await reads?.return()
      await responses.return()
      return { done: true, value: undefined }
    },
  }
  return iterator
}
