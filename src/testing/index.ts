export {
  activity,
  callTool,
  disconnect,
  fail,
  finishWith,
  hold,
  interrupt,
  patchState,
  requestError,
  say,
  setState,
  step,
  subagent,
  think,
  tokenLimit,
  toolResult,
  wait,
  type CallOptions,
  type ScriptText,
} from './actions.js'
export type { Action, Script, Stage } from './script.js'
export { scriptedTransport, type ScriptedTransport, type ScriptOptions } from './scripted-transport.js'
