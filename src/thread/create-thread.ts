import type { JsonObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { createId } from '../protocol/id.js'
import { createCommands } from './commands.js'
import { Conversation } from './conversation.js'
import { Driver } from './driver.js'
import type { Parts } from './parts.js'
import { Persistence } from './persistence.js'
import { Publisher, guard } from './publisher.js'
import { Queue } from './queue.js'
import { createRemountGuard } from './remount.js'
import { acceptMessages } from './request.js'
import { RunHistory } from './run-history.js'
import { DiagnosticLog, buildSnapshot } from './snapshot.js'
import type { Thread, ThreadOptions, ThreadSnapshot, Traffic } from './types.js'

function register<Item>(set: Set<Item>, item: Item): () => void {
  set.add(item)
  return () => void set.delete(item)
}

/**
 * Creates one conversation with an agent. It starts nothing until it is subscribed to or told to.
 *
 * @example
 * const thread = createThread({ transport: httpTransport({ url: '/api/agent' }) })
 * await thread.sendMessage('Hi')
 * thread.getSnapshot().messages
 */
export function createThread<State = JsonObject, Result = unknown>(
  options: ThreadOptions<State, Result>,
): Thread<State, Result> {
  if (typeof options.transport !== 'function') throw new TypeError('A thread needs a transport.')
  const diagnostics = new DiagnosticLog()
  const inspectors = new Set<(traffic: Traffic) => void>()
  let publisher: Publisher<ThreadSnapshot<unknown>> | undefined

  const publish = (urgent: boolean) => (urgent ? publisher?.now() : publisher?.soon())
  const inspect = (traffic: Traffic) => {
    if (inspectors.size > 0) for (const inspector of inspectors) guard(() => inspector(traffic))
  }
  const report = (diagnostic: Diagnostic) => {
    diagnostics.add(diagnostic)
    inspect({ type: 'diagnostic', diagnostic })
    publish(false)
  }

  const { initialMessages = [], initialState = {}, storage } = options
  const initial = { messages: acceptMessages(initialMessages, report), state: initialState }
  const conversation = new Conversation(initialState, report, () => publish(false))
  const parts: Parts = {
    threadId: options.threadId ?? createId(),
    options: options as ThreadOptions<unknown>,
    conversation,
    queue: new Queue(),
    runs: new RunHistory(),
    context: new Set(),
    report,
    inspect,
    publish,
  }
  const persistence: Persistence | undefined = storage && new Persistence(parts, storage, () => driver)
  const driver = new Driver(parts, persistence)
  conversation.restore(initial)
  driver.review()
  publisher = new Publisher(() => buildSnapshot(parts, driver, persistence, diagnostics))

  const { listeners } = publisher
  const remount = createRemountGuard()
  const commands = createCommands(parts, driver, persistence, initial)
  // Later, because options change while React commits, when nothing may be published.
  const reviewTools = () =>
    queueMicrotask(() => {
      if (driver.busy || persistence?.foreignRun) return
      driver.review()
      publish(true)
    })
  const own = { ...parts.options }
  const layers = new Set<Partial<Parts['options']>>()
  const gatherOptions = ({ tools }: Partial<Parts['options']>) => {
    parts.options = Object.assign({}, own, ...layers)
    if (tools) reviewTools()
  }

  const thread: Thread<unknown> = {
    ...commands,
    sendMessage: remount.once(commands.sendMessage),
    run: remount.once(commands.run),
    regenerate: remount.once(commands.regenerate),
    editMessage: remount.once(commands.editMessage),
    answer: remount.once(commands.answer),
    addToolResult: remount.once(commands.addToolResult),
    getSnapshot: () => publisher.snapshot,
    subscribe(listener) {
      const remove = register(listeners, () => listener())
      if (listeners.size === 1) persistence?.setWatched(true)
      return () => {
        remove()
        remount.unsubscribed()
        if (listeners.size === 0) persistence?.setWatched(false)
      }
    },
    setOptions(next) {
      Object.assign(own, next)
      gatherOptions(next)
    },
    addOptions(added) {
      const layer = { ...added }
      layers.add(layer)
      gatherOptions(layer)
      return () => {
        layers.delete(layer)
        gatherOptions(layer)
      }
    },
    addTool(tool) {
      reviewTools()
      return register(driver.tools.added, { tool })
    },
    addContext: (entry) => register(parts.context, () => (typeof entry === 'function' ? entry() : entry)),
    inspect: (listener) => register(inspectors, listener),
  }
  return thread as unknown as Thread<State, Result>
}
