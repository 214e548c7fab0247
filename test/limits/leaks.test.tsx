// @vitest-environment jsdom
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { createThread, httpTransport } from 'runwire'
import { useThreadInstance } from 'runwire/react'
import { Chat } from 'runwire/ui'
import { expect, it } from 'vitest'
import { call, run, sseResponse, text, tick, toSse } from '../thread/support.ts'

setFlagsFromString('--expose-gc')
const gc = runInNewContext('gc')

const reply = toSse(run(text('m', 'Hello **there**'), call('c', 'search')))
const finishing = async () => sseResponse(reply)
const hanging = async () =>
  new Response(
    new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(reply.slice(0, 200))) }),
  )

async function stillHeld(references) {
  await tick()
  gc()
  return references.filter((reference) => reference.deref()).length
}

it(
  'a thousand chats that mount, run and unmount are let go, mid-reply too',
  { timeout: 240_000 },
  async () => {
    const threads = []
    const root = createRoot(document.body.appendChild(document.createElement('div')))
    function EmptyState() {
      threads[threads.length - 1] = new WeakRef(useThreadInstance())
      return null
    }
    for (let round = 0; round < 1000; round++) {
      threads.push(undefined)
      flushSync(() =>
        root.render(<Chat url="/" fetch={round % 2 ? finishing : hanging} components={{ EmptyState }} />),
      )
      void threads.at(-1).deref().sendMessage('Hi')
      await tick()
      flushSync(() => root.render(null))
    }
    // React keeps the last tree or two.
    await expect.poll(() => stillHeld(threads)).toBeLessThan(4)
  },
)

it('a thread that lives on lets go of each chat, request and snapshot', { timeout: 240_000 }, async () => {
  const held = []
  const fetch = (_, { signal }) => (held.push(new WeakRef(signal)), finishing())
  const thread = createThread({ transport: httpTransport({ url: '/', fetch }) })
  for (let round = 0; round < 200; round++) {
    const container = document.createElement('div')
    const root = createRoot(container)
    flushSync(() => root.render(<Chat thread={thread} />))
    await thread.sendMessage('Hi')
    held.push(new WeakRef(container), new WeakRef(thread.getSnapshot()))
    root.unmount()
    thread.reset()
  }
  await expect.poll(() => stillHeld(held)).toBeLessThan(10)
  expect(thread.getSnapshot().messages).toEqual([])
})
