'use client'
import { useId, useState, type KeyboardEvent } from 'react'
import { Tabs as definition } from '../../basic/components.js'
import { defineBasic } from '../define.js'

export const Tabs = /* @__PURE__ */ defineBasic(
  definition,
  function TabsView({ props: { tabs }, root, aria }) {
    const id = useId()
    const [chosen, choose] = useState(0)
    const selected = Math.min(chosen, tabs.length - 1)

    function move(event: KeyboardEvent<HTMLElement>) {
      const list = event.currentTarget.parentElement!
      const step = getComputedStyle(list).direction === 'rtl' ? -1 : 1
      const target = { ArrowRight: selected + step, ArrowLeft: selected - step, Home: 0, End: -1 }[event.key]
      if (target === undefined) return
      event.preventDefault()
      const next = (target + tabs.length) % tabs.length
      choose(next)
      ;(list.children[next] as HTMLElement).focus()
    }

    return (
      <div className="rw-a2ui-tabs" {...root}>
        <div className="rw-a2ui-tablist" role="tablist" {...aria}>
          {tabs.map(({ title }, index) => (
            <button
              key={index}
              type="button"
              role="tab"
              id={`${id}${index}`}
              className="rw-a2ui-tab"
              aria-selected={index === selected}
              aria-controls={`${id}panel`}
              tabIndex={index === selected ? 0 : -1}
              onClick={() => choose(index)}
              onKeyDown={move}
            >
              {title}
            </button>
          ))}
        </div>
        <div
          className="rw-a2ui-tabpanel"
          role="tabpanel"
          id={`${id}panel`}
          aria-labelledby={`${id}${selected}`}
          tabIndex={0}
        >
          {tabs[selected]?.child}
        </div>
      </div>
    )
  },
)
