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
export { checkEndpoint, type CheckOptions } from './check-endpoint.js'
export { checkCapture, type CheckedRun, type CheckReport, type Finding } from './check-runs.js'
export { createRecorder, type Recorder } from './recorder.js'
export { replayTransport, type ReplayOptions, type ReplayTransport } from './replay.js'
