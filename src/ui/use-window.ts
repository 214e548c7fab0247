'use client'
import { useCallback, useEffect, useRef, useState, type RefObject } from 'react'
import { useCommitEffect } from '../dom/use-commit-effect.js'

/**
 * Decides how many of a long thread's turns stay out of the page: all but the last `size` at first, and fewer as the
 * person scrolls up. Turns are left out again only while the view follows the end, so none vanishes under a reader.
 */
export function useWindow(
  count: number,
  size: number,
  following: boolean,
  scroller: RefObject<HTMLElement | null>,
) {
  const lastPage = Math.max(0, count - size)
  const [chosen, setChosen] = useState(lastPage)
  const earlier = useRef<HTMLButtonElement>(null)
  const anchor = useRef<{ element: Element; top: number }>(undefined)

  // History that loads, or a thread that grows long, must not be drawn whole. Nor may a short branch be hidden.
  const [seen, setSeen] = useState(count)
  const stale = chosen > lastPage || (count !== seen && following && count - chosen > size * 2)
  if (count !== seen) setSeen(count)
  if (stale) setChosen(lastPage)
  const start = stale ? lastPage : chosen

  const showEarlier = useCallback(() => {
    const element = earlier.current?.nextElementSibling
    anchor.current = element ? { element, top: element.getBoundingClientRect().top } : undefined
    setChosen(Math.max(0, start - size))
  }, [start, size])

  // Not every browser keeps the view still when content is added above it.
  useCommitEffect(() => {
    const { element, top = 0 } = anchor.current ?? {}
    anchor.current = undefined
    if (element) scroller.current?.scrollBy?.(0, element.getBoundingClientRect().top - top)
  }, [start, scroller])

  useEffect(() => {
    if (following || !earlier.current || typeof IntersectionObserver === 'undefined') return undefined
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && showEarlier(), {
      root: scroller.current,
      rootMargin: '600px 0px 0px',
    })
    observer.observe(earlier.current)
    return () => observer.disconnect()
  }, [showEarlier, following, scroller])

  return { start, earlier, showEarlier }
}
