'use client'
import { useInsertionEffect, useRef } from 'react'

/** A ref to `value` as of the last commit, set before any other effect runs. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value)
  useInsertionEffect(() => {
    latest.current = value
  })
  return latest
}
