'use client'
import { useEffect, useState, type ReactNode } from 'react'
import { holdFocus } from '../dom/part.js'
import { useInBrowser } from '../dom/use-in-browser.js'
import { useLabels } from './config.js'
import { Dots } from './notices.js'

/**
 * Makes a hook that fetches a module on first use. It gives the module or, until then, what to show in its place.
 * `lazy` would fail `renderToString`, and would never try again after a download that failed.
 */
export function onDemand<Module>(load: () => Promise<Module>) {
  let loaded: Module | undefined

  return function useModule(): [Module | undefined, placeholder: ReactNode] {
    const labels = useLabels()
    const [state, setState] = useState<'loading' | 'loaded' | 'failed'>('loading')
    const module = useInBrowser(() => loaded)

    useEffect(() => {
      if (module || state !== 'loading') return
      load().then(
        (arrived) => {
          loaded = arrived
          setState('loaded')
        },
        () => setState('failed'),
      )
    }, [module, state])

    if (state !== 'failed') return [module, <Dots key={state} label={labels.working} />]
    return [
      module,
      <p key={state} className="rw-notice">
        <span role="alert">{labels.loadFailed}</span>
        <button
          type="button"
          className="rw-button"
          onClick={({ currentTarget }) => {
            holdFocus(currentTarget)
            setState('loading')
          }}
        >
          {labels.retry}
        </button>
      </p>,
    ]
  }
}
