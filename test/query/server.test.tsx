import { dehydrate, HydrationBoundary } from '@tanstack/react-query'
import { renderToString } from 'react-dom/server'
import {
  capabilitiesOptions,
  threadHistoryOptions,
  threadListOptions,
  useCapabilities,
  useThreadHistory,
  useThreadList,
} from 'runwire/query'
import { createHandler, memoryRunLog } from 'runwire/server'
import { indexedDbStorage } from 'runwire/storage'
import { Chat, ThreadList } from 'runwire/ui'
import { expect, it } from 'vitest'
import { serve } from '../support/serve.ts'
import { run, text } from '../thread/support.ts'
import { createBackend, createClient, providers } from './support.tsx'

function Page({ url }) {
  const { data } = useThreadHistory('a')
  return (
    <>
      <ThreadList {...useThreadList()} onSelect={() => {}} />
      <h1>{useCapabilities({ url }).data?.identity.name}</h1>
      <Chat url={url} threadId="a" initialMessages={data?.messages} />
    </>
  )
}

it('renders on a server from what was prefetched, for that user only', async () => {
  const capabilities = (user) => ({ identity: { name: `Agent of ${user}` } })
  const authorize = (request) => request.headers.get('user')
  const server = await serve(createHandler(() => {}, { capabilities, authorize, runLog: memoryRunLog() }))
  const source = { storage: createBackend({ ann: { a: 'Plan a trip', b: 'Fix a bug' } }), scope: 'ann' }
  const client = createClient()
  await Promise.all([
    client.prefetchInfiniteQuery(threadListOptions(source)),
    client.prefetchQuery(threadHistoryOptions({ ...source, threadId: 'a' })),
    client.prefetchQuery(capabilitiesOptions({ url: server.url, scope: 'ann', headers: { user: 'ann' } })),
  ]).finally(server.close)

  function render(scope) {
    const Providers = providers({ storage: indexedDbStorage(), scope })
    return renderToString(
      <Providers>
        <HydrationBoundary state={JSON.parse(JSON.stringify(dehydrate(client)))}>
          <Page url={server.url} />
        </HydrationBoundary>
      </Providers>,
    )
  }
  expect(render('ann').match(/Plan a trip|Fix a bug|Agent of ann/g)).toEqual([
    'Plan a trip',
    'Fix a bug',
    'Agent of ann',
    'Plan a trip',
  ])
  expect(render('bob')).not.toMatch(/Plan a trip|Fix a bug|Agent of ann/)
})

it('gives a history of events as messages, and never a run’s token', async () => {
  const fetchWith = (load) =>
    createClient().fetchQuery(threadHistoryOptions({ storage: { load }, threadId: 't' }))
  const replayed = await fetchWith(async function* () {
    yield run(text('a', 'Hello'))
  })
  expect(replayed.messages).toMatchObject([{ content: 'Hello' }])
  const running = await fetchWith(() => ({ messages: [], run: { rejoin: { cursor: 'secret' } } }))
  expect(JSON.stringify(running)).not.toContain('secret')
})

it.each([
  [new Response('<html>Log in</html>'), /did not answer with a JSON object/],
  [new Response('No', { status: 405 }), /405/],
])('says why there are no capabilities, and does not ask again', async (response, problem) => {
  const responses = [response]
  const options = capabilitiesOptions({ url: '/agent', fetch: async () => responses.pop() })
  await expect(createClient().fetchQuery(options)).rejects.toThrow(problem)
})
