'use client'
import { useCallback, useEffect, useRef, useState } from 'react'

/** Scrolling down to within this many pixels of the end starts following again. */
const NEAR_END = 32
/** Zoom makes positions fractional, so the very end can read as a pixel or two away. */
const AT_END = 2

const gapOf = (element: Element) => element.scrollHeight - element.scrollTop - element.clientHeight

/** Keeps a scroller at its end as its content grows, until the person scrolls up by any means. */
export function useFollow() {
  const scroller = useRef<HTMLElement>(null)
  const content = useRef<HTMLDivElement>(null)
  const position = useRef({ following: true, top: 0 })
  const [following, setFollowing] = useState(true)

  const follow = useCallback((next: boolean) => {
    position.current.following = next
    setFollowing(next)
  }, [])

  const jump = useCallback(() => {
    const element = scroller.current
    if (!element) return
    if (!position.current.following) follow(true)
    element.scrollTop = element.scrollHeight
    position.current.top = element.scrollTop
  }, [follow])

  useEffect(() => {
    const element = scroller.current
    if (!element || !content.current || typeof ResizeObserver === 'undefined') return undefined

    const onScroll = () => {
      const moved = element.scrollTop - position.current.top
      position.current.top = element.scrollTop
      // Content that shrinks also moves the view up, but leaves it at the end.
      if (moved < 0 && gapOf(element) > AT_END) follow(false)
      else if (moved > 0 && gapOf(element) <= NEAR_END) follow(true)
    }
    // A smooth wheel scroll starts too slowly to outrun a fast stream, so the intent has to count.
    const onWheel = ({ deltaY, deltaX }: WheelEvent) => {
      if (deltaY < -Math.abs(deltaX) && element.scrollTop > 0) follow(false)
    }
    // A card that the person opens stays under their pointer. If that leaves the view at the end, it follows again.
    const onClick = ({ target }: MouseEvent) => {
      if (
        (target as Element).closest('details:not([open]) > summary') &&
        !element.querySelector('[aria-busy=true]')
      )
        follow(false)
    }
    const observer = new ResizeObserver(() => {
      onScroll()
      if (position.current.following || gapOf(element) <= AT_END) jump()
    })
    observer.observe(element)
    observer.observe(content.current)
    element.addEventListener('click', onClick)
    element.addEventListener('scroll', onScroll, { passive: true })
    element.addEventListener('wheel', onWheel, { passive: true })
    return () => {
      observer.disconnect()
      element.removeEventListener('click', onClick)
      element.removeEventListener('scroll', onScroll)
      element.removeEventListener('wheel', onWheel)
    }
  }, [follow, jump])

  return { scroller, content, following, jump }
}
