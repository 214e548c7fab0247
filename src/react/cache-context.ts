'use client'
import { createContext } from 'react'
import type { ThreadCache } from '../thread/cache.js'
import type { ThreadStorage } from '../thread/saved.js'

export interface SharedThreads {
  cache: ThreadCache
  storage: ThreadStorage | undefined
  scope: string | undefined
}

/** Apart from its provider, so that an app without one does not download the cache. */
export const CacheContext = /* @__PURE__ */ createContext<SharedThreads | undefined>(undefined)
