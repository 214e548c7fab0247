'use client'
import { useContext } from 'react'
import { CacheContext } from '../react/cache-context.js'
import type { ThreadSource } from './options.js'

/** The storage and scope given, or else the provider's. */
export function useSource(given: Partial<ThreadSource> = {}): ThreadSource {
  const shared = useContext(CacheContext)
  const { storage = shared?.storage, scope = shared?.scope } = given
  if (!storage) throw new TypeError('Pass a storage, or give one to a <ThreadCacheProvider> above this hook.')
  return { storage, scope }
}
