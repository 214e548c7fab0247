'use client'
import { useSyncExternalStore } from 'react'

const subscribe = () => () => {}
const nothing = () => undefined

/** What `read` gives on each render, but `undefined` on a server and while hydrating, so that both draw the same. */
export const useInBrowser = <Value>(read: () => Value): Value | undefined =>
  useSyncExternalStore<Value | undefined>(subscribe, read, nothing)
