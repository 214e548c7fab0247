'use client'
import { useMemo, useSyncExternalStore } from 'react'
import { isContainer, type JsonObject } from '../json/value.js'
import type { Thread, ThreadSnapshot } from '../thread/types.js'

type Commands<State, Result> = Omit<
  Thread<State, Result>,
  'run' | 'getSnapshot' | 'subscribe' | 'setOptions' | 'addOptions' | 'inspect'
>

/** A thread's snapshot and commands. A component renders again only for the fields that it has read. */
export interface AgentRun<State = JsonObject, Result = unknown>
  extends Readonly<ThreadSnapshot<State, Result>>, Commands<State, Result> {
  /** Starts a run with no new message: `thread.run`. */
  start: Thread<State, Result>['run']
  thread: Thread<State, Result>
}

function track<State, Result>(thread: Thread<State, Result>) {
  type Field = keyof ThreadSnapshot
  const read = new Set<Field>()
  let shown = thread.getSnapshot()

  function present(): AgentRun<State, Result> {
    const {
      run: start,
      getSnapshot: _get,
      subscribe: _subscribe,
      setOptions: _set,
      addOptions: _add,
      inspect: _inspect,
      ...commands
    } = thread
    const view = { ...commands, start, thread }
    for (const field of Object.keys(shown) as Field[]) {
      const get = () => {
        read.add(field)
        return thread.getSnapshot()[field]
      }
      Object.defineProperty(view, field, { get, enumerable: true })
    }
    return view as AgentRun<State, Result>
  }

  let view = present()
  return () => {
    const next = thread.getSnapshot()
    if (next !== shown && [...read].some((field) => !Object.is(next[field], shown[field]))) view = present()
    shown = next
    return view
  }
}

/** Equal one level down, so that a selector may build a new list or object of unchanged values. */
function isShallowEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true
  if (!isContainer(a) || !isContainer(b) || a.constructor !== b.constructor) return false
  if (!Array.isArray(a) && Object.getPrototypeOf(a) !== Object.prototype) return false
  const keys = Object.keys(a)
  return keys.length === Object.keys(b).length && keys.every((key) => Object.is(a[key], b[key]))
}

type Select<State, Result> = (snapshot: ThreadSnapshot<State, Result>) => unknown

function createReader<State, Result>(thread: Thread<State, Result>) {
  let tracked: (() => AgentRun<State, Result>) | undefined
  let last: { snapshot: unknown; select: unknown; value: unknown } | undefined
  return (select?: Select<State, Result>): unknown => {
    if (!select) return (tracked ??= track(thread))()
    const snapshot = thread.getSnapshot()
    if (last?.snapshot === snapshot && last.select === select) return last.value
    const value = select(snapshot)
    last = { snapshot, select, value: last && isShallowEqual(last.value, value) ? last.value : value }
    return last.value
  }
}

/** What `select` takes from the thread's snapshot, or with no selector its `AgentRun`. */
export function useSnapshot<State, Result>(
  thread: Thread<State, Result>,
  select?: Select<State, Result>,
): unknown {
  const reader = useMemo(() => createReader(thread), [thread])
  const read = () => reader(select)
  return useSyncExternalStore(thread.subscribe, read, read)
}
