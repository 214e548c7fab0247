import { quote } from '../protocol/diagnostics.js'
import { AgentError } from '../protocol/error.js'
import { parseArguments } from '../protocol/tool.js'
import { noop, publicError } from './errors.js'
import type { Scope } from './scope.js'
import type { CallOptions, TextSource } from './types.js'
import { isTextSource, openToolCall, pour, sendFailure, sendResult } from './writers.js'

/** Gives a call the result of `execute`. It gets one whatever happens, or a client would take it for its own. */
async function answerCall<Result>(scope: Scope, id: string, execute: () => Result | Promise<Result>) {
  const fail = (reason: string) => release() && sendFailure(scope, id, reason)
  const release = scope.hold(() => fail('The run ended before the tool did.'))
  try {
    await scope.attempt(noop)
    // The wait for room may have outlasted the run.
    scope.run.controller.signal.throwIfAborted()
    const result = await execute()
    const room = scope.attempt(() => sendResult(scope, id, result))
    release()
    await room
    return result
  } catch (error) {
    fail(error instanceof AgentError ? publicError(error).message : 'The tool failed.')
    throw error
  }
}

/** Writes one call and, given `execute`, its result. */
export async function callTool<Args extends object, Result>(
  scope: Scope,
  name: string,
  args: TextSource | Args,
  given: CallOptions & { execute?: (args: Args, toolCallId: string) => Result | Promise<Result> } = {},
) {
  if (typeof given === 'function')
    throw new TypeError('The third argument of callTool is its options. Pass the function as { execute }.')
  const { execute, ...options } = given
  const source = isTextSource(args) ? args : JSON.stringify(args ?? {})
  const call = openToolCall(scope, name, options)
  try {
    await pour(source, (delta) => call.write(delta))
    call.end()
  } finally {
    call.abandon()
  }
  if (!execute) return { id: call.id, result: undefined as Result }
  const result = await answerCall(scope, call.id, () => {
    const parsed = isTextSource(args) ? parseArguments(call.text) : args
    if (parsed) return execute(parsed as Args, call.id)
    throw new AgentError('agent', `The arguments of ${quote(name)} are not one JSON object.`)
  })
  return { id: call.id, result }
}
