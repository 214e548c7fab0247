import { QueryClient } from '@tanstack/react-query'
import type { AgentCapabilities, SavedThread, ThreadPage, ThreadStorage } from 'runwire'
import {
  threadHistoryOptions,
  threadListOptions,
  useCapabilities,
  useCreateThread,
  useInvalidateOnTool,
  useRenameThread,
  useThreadList,
} from 'runwire/query'
import { useAgentRun } from 'runwire/react'
import { indexedDbStorage } from 'runwire/storage'
import { ThreadList } from 'runwire/ui'
import { expectTypeOf } from 'vitest'

const storage: ThreadStorage = indexedDbStorage()
const client = new QueryClient()

expectTypeOf(indexedDbStorage().load('t', {})).toEqualTypeOf<Promise<SavedThread | undefined>>()
expectTypeOf(client.getQueryData(threadListOptions({ storage }).queryKey)?.pages).toEqualTypeOf<
  ThreadPage[] | undefined
>()
expectTypeOf(client.fetchQuery(threadHistoryOptions({ storage, threadId: 't' }))).toEqualTypeOf<
  Promise<SavedThread | null>
>()

// @ts-expect-error A storage needs `load`.
threadListOptions({ storage: { list: () => ({ threads: [] }) } })

export function Sidebar() {
  const { thread } = useAgentRun<{ todos: string[] }>({ url: '/api/agent', storage })
  useInvalidateOnTool({ add: ['todos'], edit: ({ args }) => [['todos', args.id]] }, thread)
  expectTypeOf(useCapabilities({ url: '/api/agent' }).data).toEqualTypeOf<AgentCapabilities | undefined>()
  expectTypeOf(useCreateThread().mutate()).toEqualTypeOf<string>()
  return <ThreadList {...useThreadList()} onSelect={() => {}} onRename={useRenameThread().mutate} />
}
