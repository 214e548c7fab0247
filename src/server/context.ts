import { contentToText } from '@ag-ui/core'
import { Slips } from '../protocol/diagnostics.js'
import { ownedBy, type AgentEvent } from '../protocol/types.js'
import { callTool } from './call-tool.js'
import { SharedDocument } from './document.js'
import { noop, publicError, refuseGenerator } from './errors.js'
import { Scope } from './scope.js'
import { Steps } from './steps.js'
import type { Activity, MessageOptions, RunContext, SubagentOptions } from './types.js'
import { openReasoning, openText, openToolCall, sendResult, writeMessage } from './writers.js'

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
  let steps: Steps | undefined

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

    callTool: (name, args, options) => scope.track(() => callTool(untyped, name, args, options)),
    sendResult: (id, result, options) => scope.attempt(() => sendResult(untyped, id, result, options)),
    setEncryptedValue: (subtype, entityId, encryptedValue) =>
      scope.emit({ type: 'REASONING_ENCRYPTED_VALUE', subtype, entityId, encryptedValue }),

    step: (name, body) => scope.track(() => (steps ??= new Steps(untyped)).run(name, body)),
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
