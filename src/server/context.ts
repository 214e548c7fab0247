import { contentToText } from '@ag-ui/core'
import { Slips, quote } from '../protocol/diagnostics.js'
import { AgentError } from '../protocol/error.js'
import { parseArguments } from '../protocol/tool.js'
import { ownedBy, type AgentEvent } from '../protocol/types.js'
import { SharedDocument } from './document.js'
import { noop, publicError, refuseGenerator } from './errors.js'
import { Scope } from './scope.js'
import type { Activity, MessageOptions, RunContext, SubagentOptions, TextSource, Writer } from './types.js'
import {
  isTextSource,
  openReasoning,
  openText,
  openToolCall,
  pour,
  sendFailure,
  sendResult,
} from './writers.js'

/** Writes one message, which is opened by its first piece. */
async function writeMessage(id: string, source: TextSource, open: () => Writer, writer?: Writer) {
  try {
    const write = (delta: string) => (writer ??= open()).write(delta)
    // A string is opened and closed in one go, so that messages that are not awaited do not overlap.
    if (typeof source !== 'string') await pour(source, write)
    else {
      const room = write(source)
      writer!.end()
      await room
    }
  } finally {
    writer?.end()
  }
  return { id, text: writer?.text ?? '' }
}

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

function openActivity<Content extends object>(
  scope: Scope,
  activityType: string,
  content: Content,
  { messageId = scope.run.createId('msg'), metadata }: MessageOptions = {},
): Activity<Content> {
  const document = new SharedDocument<Content>(undefined)
  const update: Activity<Content>['update'] = (next) =>
    scope.attempt(() =>
      document.update(next, (change) =>
        scope.send(
          'patch' in change
            ? { type: 'ACTIVITY_DELTA', messageId, activityType, ...change }
            : { type: 'ACTIVITY_SNAPSHOT', messageId, activityType, content: change.snapshot, metadata },
        ),
      ),
    )
  void update(content)
  return { id: messageId, update }
}

async function runSubagent<State, User, Value>(
  parent: Scope<State, User>,
  name: string,
  body: (run: RunContext<State, User>) => Value | Promise<Value>,
  { subagentRunId = parent.run.createId('sub'), ...options }: SubagentOptions = {},
) {
  const scope = new Scope(parent.run, subagentRunId, parent)
  const parentSubagentRunId = parent.subagentRunId
  parent.run.send({ type: 'SUBAGENT_STARTED', subagentRunId, name, parentSubagentRunId, ...options })

  function fail(error: { message: string; code: string }) {
    if (!release()) return
    scope.close()
    scope.send({ type: 'SUBAGENT_ERROR', subagentRunId, ...error })
  }
  const release = parent.hold(() => fail({ message: 'The subagent was stopped.', code: 'CANCELLED' }))

  try {
    const value = await body(createContext(scope))
    refuseGenerator(value)
    await scope.settle()
    const { interruptIds, ending } = scope
    const outcome = interruptIds.length > 0 ? { type: 'suspended' as const, interruptIds } : undefined
    const room = scope.attempt(() => {
      scope.close()
      scope.send({ type: 'SUBAGENT_FINISHED', subagentRunId, outcome, ...ending })
    })
    release()
    await room
    return value
  } catch (error) {
    fail(publicError(error, parent.run.wire.inProcess))
    throw error
  }
}

function refuseBoundary({ type }: AgentEvent): never {
  const slips = new Slips(true, noop)
  slips.eventType = type
  const rule = type === 'RUN_STARTED' ? 'duplicate-run-started' : 'run-ended'
  return slips.fail(rule, 'the server starts and ends the run, when the agent returns or throws')
}

/** The agent's view of a scope. Its functions need no `this`, so they can be destructured. */
export function createContext<State, User>(scope: Scope<State, User>): RunContext<State, User> {
  const { run } = scope
  const { input } = run
  const untyped = scope as Scope
  /** How many bodies are inside each step. One name can be open only once, so those that overlap share it. */
  const steps = new Map<string, { depth: number; finish(): void }>()

  function startStep(stepName: string) {
    const finish = () => {
      steps.delete(stepName)
      if (release()) scope.send({ type: 'STEP_FINISHED', stepName })
    }
    void scope.emit({ type: 'STEP_STARTED', stepName })
    const release = scope.hold(finish)
    const step = { depth: 0, finish }
    steps.set(stepName, step)
    return step
  }

  const context: RunContext<State, User> = {
    input,
    signal: run.controller.signal,
    user: run.user,
    get userText() {
      return contentToText(input.messages.findLast((message) => message.role === 'user')?.content ?? '')
    },
    get state() {
      return run.state.value
    },

    openText: (options) => openText(untyped, options),
    openReasoning: (options) => openReasoning(untyped, options),
    openToolCall: (name, options) => openToolCall(untyped, name, options),

    say: (text, { messageId = run.createId('msg'), ...options } = {}) =>
      scope.track(() => writeMessage(messageId, text, () => context.openText({ messageId, ...options }))),

    think: (text, { messageId = run.createId('msg'), encryptedValue, metadata } = {}) =>
      scope.track(async () => {
        const open = () => context.openReasoning({ messageId, metadata })
        if (encryptedValue === undefined) return writeMessage(messageId, text, open)
        const message = await writeMessage(messageId, text, open, open())
        await context.setEncryptedValue('message', messageId, encryptedValue)
        return message
      }),

    callTool: (name, args, given = {}) =>
      scope.track(async () => {
        if (typeof given === 'function')
          throw new TypeError(
            'The third argument of callTool is its options. Pass the function as { execute }.',
          )
        const { execute, ...options } = given
        const source = isTextSource(args) ? args : JSON.stringify(args ?? {})
        const call = context.openToolCall(name, options)
        try {
          await pour(source, (delta) => call.write(delta))
          call.end()
        } finally {
          call.abandon()
        }
        if (!execute) return { id: call.id, result: undefined as never }
        const result = await answerCall(untyped, call.id, () => {
          const parsed = isTextSource(args) ? parseArguments(call.text) : args
          if (parsed) return execute(parsed as never, call.id)
          throw new AgentError('agent', `The arguments of ${quote(name)} are not one JSON object.`)
        })
        return { id: call.id, result }
      }),

    sendResult: (id, result, options) => scope.attempt(() => sendResult(untyped, id, result, options)),
    setEncryptedValue: (subtype, entityId, encryptedValue) =>
      scope.emit({ type: 'REASONING_ENCRYPTED_VALUE', subtype, entityId, encryptedValue }),

    step: (name, body) =>
      scope.track(async () => {
        const step = steps.get(name) ?? startStep(name)
        step.depth++
        try {
          return await body()
        } finally {
          if (--step.depth === 0) step.finish()
          await run.wire.room()
        }
      }),

    subagent: (name, body, options) => scope.track(() => runSubagent(scope, name, body, options)),
    activity: (type, content, options) => openActivity(untyped, type, content, options),
    setState: (update) => scope.attempt(() => run.setState(update, (event) => scope.send(event))),
    custom: (name, value = null) => scope.emit({ type: 'CUSTOM', name, value }),
    emit: (event) => (String(event.type).startsWith('RUN_') ? refuseBoundary(event) : scope.emit(event)),

    interrupt({ id = run.createId('int'), ...interrupt }) {
      run.addInterrupt({ id, ...ownedBy(scope.subagentRunId), ...interrupt })
      for (let at: typeof scope | undefined = scope; at; at = at.parent) at.interruptIds.push(id)
      return id
    },
    answerTo: (id) => input.resume.find((entry) => entry.interruptId === id),
    addUsage: (usage) => run.addUsage(usage),
    setResult: (result) => void (scope.ending.result = result ?? undefined),
    setMetadata: (metadata) => void (scope.ending.metadata = { ...scope.ending.metadata, ...metadata }),
  }
  return context
}
