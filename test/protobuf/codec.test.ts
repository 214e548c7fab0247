import { EventEncoder } from '@ag-ui/encoder'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { httpTransport } from 'runwire'
import { protobuf } from 'runwire/protobuf'
import { createHandler, localTransport } from 'runwire/server'
import { collect, host, showcase, sleep } from '../server/support.ts'

const events = await collect(localTransport(showcase))
const encoder = new EventEncoder({ accept: protobuf.mediaType })
const bytes = Buffer.concat(events.map((event) => encoder.encodeBinary(event)))

function read(reads, options) {
  const fetch = async () =>
    new Response(ReadableStream.from(reads), { headers: { 'content-type': protobuf.mediaType } })
  return collect(httpTransport({ url: '/', codec: protobuf, fetch, ...options }))
}

it('carries a run from the handler to the transport, without its heartbeats', async () => {
  const types = []
  const agent = (run) => sleep(50).then(() => showcase(run))
  const url = await host(createHandler(agent, { codec: protobuf, heartbeatMs: 10 }))
  async function spy(...args) {
    const response = await fetch(...args)
    types.push(response.headers.get('content-type'))
    return response
  }
  expect(await collect(httpTransport({ url, fetch: spy, codec: protobuf }))).toEqual(events)
  expect(await collect(httpTransport({ url, fetch: spy }))).toEqual(events)
  expect(types).toEqual([protobuf.mediaType, 'text/event-stream'])
})

it('falls back to SSE on a server without it', async () => {
  expect(await collect(httpTransport({ url: await host(createHandler(showcase)), codec: protobuf }))).toEqual(
    events,
  )
})

it("reads the official encoder's bytes, split anywhere", async () => {
  expect(await read([...bytes].map((byte) => Uint8Array.of(byte)))).toEqual(events)
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b)]
      expect(await read(edges.map((start, n) => bytes.subarray(start, edges[n + 1])))).toEqual(events)
    }),
    { seed: 3, numRuns: 50 },
  )
})

it.each([
  ['truncated', 'ends mid-frame', bytes.subarray(0, -1)],
  ['truncated', 'ends mid-length', Uint8Array.of(0, 0)],
  ['protocol', 'holds bad bytes', Uint8Array.of(0, 0, 0, 2, 0xff, 0xff)],
  ['limit', 'announces a huge frame', Uint8Array.of(0x7f, 0, 0, 0)],
])('gives a %s error for a body that %s', async (code, _, body) => {
  await expect(read([body])).rejects.toMatchObject({ code })
})

it('passes an event from a later version on as unknown, and reads on', async () => {
  const field200 = Uint8Array.of(0, 0, 0, 3, 0xc2, 0x0c, 0)
  expect(await read([field200, bytes])).toEqual([{ type: '(unnamed)' }, ...events])
})
