import { createId } from '../protocol/id.js'
import type { ContentPart, Message, UserMessage } from '../protocol/types.js'
import { createAnswers } from './answers.js'
import type { Driver } from './driver.js'
import type { Parts } from './parts.js'
import type { Persistence } from './persistence.js'
import { acceptMessages } from './request.js'
import { unstartedRun } from './run-history.js'
import type { SavedBranch, SavedQueueItem } from './saved.js'
import type { Answer, Run, RunOptions } from './types.js'

type Content = string | ContentPart[]

/** Everything that an app can do to a thread. `initial` is what `reset` goes back to. */
export function createCommands(
  parts: Parts,
  driver: Driver,
  persistence: Persistence | undefined,
  initial: SavedBranch,
) {
  const { conversation, queue, report, publish } = parts
  const { messages } = conversation
  const answers = createAnswers(parts, driver)
  const whenReady = <Value>(command: () => Value) =>
    persistence ? persistence.whenReady(command) : command()
  const cancelled = () => unstartedRun({ type: 'cancelled' })

  /** Makes a change that starts no run. Misuse throws, or if the change had to wait, is reported. */
  function change(command?: () => void) {
    const done = whenReady(() => {
      try {
        command?.()
      } finally {
        driver.advance()
      }
    })
    if (done) done.catch((error: unknown) => report({ code: 'command-failed', message: String(error) }))
    publish(true)
  }

  /** Stops the thread, and shows another conversation. */
  const rewrite = (command: () => void) =>
    change(() => {
      // Held, since stopping calls the app, which may send.
      driver.holds++
      try {
        driver.halt()
        command()
      } finally {
        driver.holds--
      }
      driver.forget()
      driver.review()
    })

  function release() {
    queue.released = true
    if (!driver.busy && !persistence?.foreignRun) driver.movingOn = queue.items.length > 0
    change()
  }

  const enqueue = (item: Omit<SavedQueueItem, 'id'>) =>
    new Promise<Run>((resolve) => {
      // A new branch does not wait behind messages that were held for the old one.
      queue.add(
        { id: item.message?.id ?? createId(), ...item, resolve },
        item.from !== undefined && !driver.busy,
      )
      release()
    })

  function userMessage(content: Content): UserMessage {
    const message = acceptMessages([{ id: createId(), role: 'user', content }], report)[0] as UserMessage
    const { content: accepted } = message
    // Providers refuse an empty message, in this request and in every later one.
    if ((typeof accepted === 'string' ? accepted.trim() : accepted).length === 0)
      throw new TypeError('The message is empty.')
    return message
  }

  /** Queues a run on a new branch, once `find` can look at the loaded history. */
  async function branch(find: () => string | null, message?: UserMessage) {
    const run = await whenReady(() => {
      try {
        return enqueue({ from: find(), message })
      } finally {
        driver.advance()
      }
    })
    return run ?? cancelled()
  }

  function positionOf(messageId: string): number {
    const position = messages.positionOf(messageId)
    if (position === undefined) throw new Error(`There is no message "${messageId}".`)
    return position
  }

  return {
    sendMessage: async (content: Content, options?: RunOptions) =>
      enqueue({ message: userMessage(content), options }),
    run: (options?: RunOptions) => enqueue({ options }),
    sendQueued() {
      if (persistence?.loadError) persistence.load()
      release()
    },
    answer: async (id: string, answer: Answer) => whenReady(() => answers.answer(id, answer)),
    addToolResult: async (...args: Parameters<typeof answers.addToolResult>) =>
      whenReady(() => answers.addToolResult(...args)),

    regenerate: (messageId?: string) =>
      branch(() => {
        const start = conversation.turnStart(messageId === undefined ? undefined : positionOf(messageId) + 1)
        return messages.current[start - 1]?.id ?? null
      }),

    editMessage: async (messageId: string, content: Content) =>
      branch(() => {
        if (messages.current[positionOf(messageId)]!.role === 'user') return messageId
        throw new Error(`Only a user message can be edited, which "${messageId}" is not.`)
      }, userMessage(content)),

    async retry() {
      const reloads = persistence?.loadError !== undefined
      if (reloads) persistence.load()
      publish(true)
      await whenReady(() => {
        queue.released = true
        if (reloads) driver.movingOn = queue.items.length > 0
        else driver.retry()
        driver.advance()
        return driver.busy && driver.settled()
      })
      return parts.runs.last
    },

    stop() {
      persistence?.stop()
      driver.halt()
      if (persistence?.ready ?? true) return driver.advance()
      queue.settle(cancelled)
      publish(true)
    },

    setState(update: unknown) {
      // At once even while loading, so that a controlled input keeps up. The edit is laid over what is loaded.
      conversation.state.edit(update)
      change()
    },

    switchBranch(messageId: string, index: number) {
      if (conversation.hasVersion(messageId, index)) rewrite(() => conversation.switchTo(messageId, index))
    },

    setMessages(next: readonly Message[]) {
      const accepted = acceptMessages(next, report)
      rewrite(() => {
        const tip = messages.current.at(-1)
        conversation.replace(accepted)
        // A question goes with the call that it is about, or else with the message that it followed.
        conversation.interrupts.remove(({ toolCallId }) =>
          toolCallId === undefined
            ? tip !== undefined && !messages.get(tip.id)
            : !conversation.calls.get(toolCallId),
        )
      })
    },

    reset: () =>
      change(() => {
        for (const { id } of queue.items) queue.remove(id)!.resolve?.(cancelled())
        rewrite(() => {
          conversation.restore(initial)
          parts.runs.restore()
        })
      }),

    removeQueued(id: string) {
      const remove = () => queue.remove(id)?.resolve?.(cancelled())
      remove()
      // Loading may bring it back.
      change(remove)
    },
  }
}
