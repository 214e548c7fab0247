'use client'
import { holdFocus, part, styled, type PartProps } from '../dom/part.js'
import { useThreadInstance } from '../react/context.js'
import { useConfig, useLabels, type Suggestion } from './config.js'
import { Icon } from './icon.js'
import type { ErrorProps } from './renderers.js'

/** Why the run failed, with a button to try again. */
export const ErrorNotice = /* @__PURE__ */ part<ErrorProps & PartProps>(function ErrorNotice(
  { error, retry, ...props },
  ref,
) {
  const labels = useLabels()
  return (
    <div data-code={error.code} {...styled('rw-error', props)} ref={ref}>
      <Icon name="failed" />
      <div role="alert">
        <strong>{labels.error}</strong> <bdi className="rw-hint">{labels.errorDetail(error)}</bdi>
      </div>
      <button
        type="button"
        className="rw-button"
        onClick={({ currentTarget }) => {
          holdFocus(currentTarget)
          retry()
        }}
      >
        {labels.retry}
      </button>
    </div>
  )
})

/** A greeting, and first messages to pick from. */
export const EmptyState = /* @__PURE__ */ part<{ suggestions?: readonly Suggestion[] } & PartProps>(
  function EmptyState({ suggestions, ...props }, ref) {
    const labels = useLabels()
    const config = useConfig()
    const thread = useThreadInstance()
    const offers = (suggestions ?? config.suggestions ?? []).map((each) =>
      typeof each === 'string' ? { label: each, message: each } : each,
    )
    return (
      <div {...styled('rw-empty', props)} ref={ref}>
        <p className="rw-welcome">{labels.welcome}</p>
        {offers.length > 0 && (
          <div className="rw-buttons">
            {offers.map(({ label, message }) => (
              <button
                key={label}
                type="button"
                className="rw-button"
                onClick={({ currentTarget }) => {
                  holdFocus(currentTarget)
                  void thread.sendMessage(message)
                }}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
    )
  },
)

/** Three dots for a wait. `label` is read out, and with `visible` also shown. */
export function Dots({ label, visible }: { label: string; visible?: boolean }) {
  return (
    <div className="rw-dots">
      <i />
      <i />
      <i />
      <span className={visible ? 'rw-hint' : 'rw-hidden'}>{label}</span>
    </div>
  )
}
