'use client'
import { part, styled } from '../dom/part.js'
import { Markdown } from '../markdown/streaming-markdown.js'
import type { Step, Subagent, ToolCallStatus } from '../thread/types.js'
import { useLabels } from './config.js'
import { Disclosure, type DisclosureProps } from './disclosure.js'
import { humanize } from './humanize.js'
import { Icon } from './icon.js'
import type { StepsProps, SubagentProps, TextProps } from './renderers.js'

const MARKS = {
  streaming: 'running',
  pending: 'running',
  running: 'running',
  waiting: 'waiting',
  answered: 'waiting',
  suspended: 'waiting',
  complete: 'done',
  error: 'failed',
  cancelled: 'denied',
  declined: 'denied',
  incomplete: 'unfinished',
  unhandled: 'noResult',
  unknown: 'noResult',
} as const

/** An icon, a title and a status. The status is left to screen readers where the icon says enough. */
export function StatusLine({
  status,
  title,
}: {
  status: ToolCallStatus | Step['status'] | Subagent['status'] | 'answered'
  title: string
}) {
  const labels = useLabels()
  const mark = MARKS[status]
  return (
    <>
      <Icon name={mark === 'noResult' ? 'unfinished' : mark} />
      <bdi className="rw-title">{title}</bdi>{' '}
      <span className={mark === 'running' || mark === 'done' ? 'rw-hidden' : 'rw-hint rw-status'}>
        {labels[status === 'declined' || status === 'answered' ? status : mark]}
      </span>
    </>
  )
}

/** The model's reasoning, folded away. */
export const Reasoning = /* @__PURE__ */ part<TextProps & DisclosureProps, HTMLDetailsElement>(
  function Reasoning({ text, streaming, ...props }, ref) {
    const labels = useLabels()
    const summary = streaming ? (
      <>
        <Icon name="running" />
        {labels.thinking}
      </>
    ) : (
      labels.reasoning
    )
    return (
      <Disclosure
        summary={summary}
        data-state={streaming ? 'streaming' : 'complete'}
        {...styled('rw-reasoning', props)}
        ref={ref}
      >
        <Markdown text={text} streaming={streaming} />
      </Disclosure>
    )
  },
)

/** A run's steps: the one in progress or their number, opening onto the list. */
export const Steps = /* @__PURE__ */ part<StepsProps & DisclosureProps, HTMLDetailsElement>(function Steps(
  { steps, ...props },
  ref,
) {
  const labels = useLabels()
  if (steps.length === 0) return null
  const current = steps.findLast(({ status }) => status === 'running')
  const summary = current ? (
    <StatusLine status="running" title={humanize(current.name)} />
  ) : (
    labels.steps(steps.length)
  )
  return (
    <Disclosure
      summary={summary}
      data-state={current ? 'running' : 'complete'}
      {...styled('rw-steps', props)}
      ref={ref}
    >
      <ol className="rw-step-list">
        {steps.map(({ name, status }, index) => (
          <li key={index} data-state={status}>
            <StatusLine status={status} title={humanize(name)} />
          </li>
        ))}
      </ol>
    </Disclosure>
  )
})

/** A subagent's work, under its name. */
export const SubagentCard = /* @__PURE__ */ part<SubagentProps & DisclosureProps, HTMLDetailsElement>(
  function SubagentCard({ subagent, children, ...props }, ref) {
    const labels = useLabels()
    const summary = subagent ? (
      <>
        <StatusLine status={subagent.status} title={humanize(subagent.name)} />{' '}
        {subagent.description && <bdi className="rw-title rw-hint">{subagent.description}</bdi>}
      </>
    ) : (
      <span className="rw-title">{labels.subagent}</span>
    )
    return (
      <Disclosure
        summary={summary}
        defaultOpen
        data-state={subagent?.status}
        {...styled('rw-subagent', props)}
        ref={ref}
      >
        <div className="rw-parts">
          {children}
          {subagent?.error && <p className="rw-problem">{subagent.error.message}</p>}
        </div>
      </Disclosure>
    )
  },
)
