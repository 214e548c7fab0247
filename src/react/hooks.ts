'use client'
import { useEffect, useRef } from 'react'
import { useLatest } from '../dom/use-latest.js'
import type { JsonObject } from '../json/value.js'
import type { AnyTool, Tool } from '../protocol/tool.js'
import type { Message } from '../protocol/types.js'
import type { Run, ThreadSnapshot, ToolCall } from '../thread/types.js'
import { useProvidedThread } from './context.js'
import { useOwnThread, type AgentRunOptions } from './use-own-thread.js'
import { useSnapshot, type AgentRun } from './use-snapshot.js'

/**
 * Connects a component to an agent. Options are read fresh on each use, and a new `threadId` gives a new thread.
 *
 * @example
 * const { messages, status, sendMessage, stop } = useAgentRun({ url: '/api/agent' })
 */
export function useAgentRun<State = JsonObject, Result = unknown>(
  options: AgentRunOptions<State, Result>,
): AgentRun<State, Result> {
  return useSnapshot(useOwnThread(options)) as AgentRun<State, Result>
}

/** What `useAgentRun` gives, for the provider's thread. */
export function useThread<State = JsonObject, Result = unknown>(): AgentRun<State, Result>
/** A part of the provider's thread. The component renders again when that part changes, compared one level down. */
export function useThread<Value, State = JsonObject>(
  select: (snapshot: ThreadSnapshot<State>) => Value,
): Value
export function useThread(select?: (snapshot: ThreadSnapshot) => unknown): unknown {
  return useSnapshot(useProvidedThread(), select)
}

/** The current or last run. */
export const useRun = <Result = unknown>(): Run<Result> | undefined =>
  useThread(({ run }) => run as Run<Result> | undefined)

const indexes = /* @__PURE__ */ new WeakMap<readonly Message[], Map<string, number>>()

function positionsIn(messages: readonly Message[]): Map<string, number> {
  if (!indexes.has(messages))
    indexes.set(messages, new Map(messages.map(({ id }, position) => [id, position])))
  return indexes.get(messages)!
}

/** One message. A token renders only the component that reads the message that it belongs to. */
export function useMessage(id: string): Message | undefined {
  // A message seldom moves, so each reader looks where it last found it before any index is built.
  const position = useRef(-1)
  return useThread(({ messages }) => {
    if (messages[position.current]?.id !== id) position.current = positionsIn(messages).get(id) ?? -1
    return messages[position.current]
  })
}

/** One tool call, with its arguments as they stream. */
export const useToolCall = <Args = JsonObject>(id: string): ToolCall<Args> | undefined =>
  useThread(({ toolCalls }) => toolCalls.get(id) as ToolCall<Args> | undefined)

/** The shared state, or a part of it. */
export function useAgentState<State = JsonObject>(): State
export function useAgentState<State, Value>(select: (state: State) => Value): Value
export function useAgentState(select?: (state: unknown) => unknown): unknown {
  return useThread(({ state }) => (select ? select(state) : state))
}

/** Offers a frontend tool while the component is mounted. It always runs as of the latest render. */
export function useTool<Args = JsonObject, Result = unknown>(tool: Tool<Args, Result>): void {
  const thread = useProvidedThread()
  const latest = useLatest(tool as AnyTool)
  useEffect(
    () => thread.addTool(new Proxy({} as AnyTool, { get: (_, key) => latest.current[key as keyof AnyTool] })),
    [thread, latest],
  )
}

/** Tells the agent something with each request while the component is mounted. A value that is not text goes as JSON. */
export function useAgentContext(entry: { description: string; value: unknown }): void {
  const thread = useProvidedThread()
  const latest = useLatest(entry)
  useEffect(
    () =>
      thread.addContext(() => {
        const { description, value } = latest.current
        if (value === undefined) return undefined
        return { description, value: typeof value === 'string' ? value : JSON.stringify(value) }
      }),
    [thread, latest],
  )
}
