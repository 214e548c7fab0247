'use client'
import { useReducer } from 'react'
import { useThreadInstance } from '../react/context.js'

const stores = /* @__PURE__ */ new WeakMap<object, Map<string, unknown>>()

/**
 * State that lives as long as the thread, for what the person has typed or chosen. So it is there after a switch and
 * back, and never reaches another user's thread.
 */
export function useKept<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const thread = useThreadInstance()
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  function keep(value: Value | undefined) {
    if (!stores.has(thread)) stores.set(thread, new Map())
    stores.get(thread)!.set(key, value)
    redraw()
  }
  return [stores.get(thread)?.get(key) as Value | undefined, keep]
}
