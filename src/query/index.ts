export { useInvalidateOnTool, type ToolInvalidations } from './invalidate-on-tool.js'
export {
  useClearThreads,
  useCreateThread,
  useRemoveThread,
  useRenameThread,
  type ThreadMutation,
} from './mutations.js'
export {
  capabilitiesOptions,
  queryKeys,
  threadHistoryOptions,
  threadListOptions,
  type CapabilitiesOptions,
  type ThreadListOptions,
  type ThreadSource,
} from './options.js'
export { useCapabilities, useThreadHistory, useThreadList, type ThreadListResult } from './queries.js'
