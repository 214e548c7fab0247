'use client'
import { part, styled } from '../dom/part.js'
import { isContainer, parseJson } from '../json/value.js'
import { textOf } from '../react/turns.js'
import type { ToolCall } from '../thread/types.js'
import { Attachments } from './attachments.js'
import { useLabels } from './config.js'
import { Disclosure, type DisclosureProps } from './disclosure.js'
import { humanize } from './humanize.js'
import { StatusLine } from './progress.js'
import type { ToolCallProps } from './renderers.js'

/** A result as a value: what its JSON says, or else itself. */
export function parseResult(result: ToolCall['result']): unknown {
  const value = typeof result === 'string' ? parseJson(result) : undefined
  return value === undefined ? result : value
}

function Data({ caption, text }: { caption: string; text: string }) {
  return (
    <div>
      <div className="rw-caption">{caption}</div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A keyboard must be able to scroll it. */}
      <pre className="rw-data" dir="auto" tabIndex={0}>
        {text}
      </pre>
    </div>
  )
}

/** Laying out more than this on each frame would stall the page, so longer arguments wait until they are whole. */
const STREAMING_PREVIEW = 4000

function Details({ call }: ToolCallProps) {
  const labels = useLabels()
  const args = JSON.stringify(call.args, null, 2)
  const cut = call.status === 'streaming' && args.length > STREAMING_PREVIEW
  const text = textOf(call.result)
  const value = parseJson(text)
  return (
    <>
      <Data caption={labels.arguments} text={cut ? `${args.slice(0, STREAMING_PREVIEW)}…` : args} />
      {text && !call.error && (
        <Data caption={labels.result} text={isContainer(value) ? JSON.stringify(value, null, 2) : text} />
      )}
      <Attachments content={call.result} />
      {call.error && <p className="rw-problem">{call.error}</p>}
    </>
  )
}

/** A tool call's name and status, opening onto its arguments and result. */
export const ToolCallCard = /* @__PURE__ */ part<ToolCallProps & DisclosureProps, HTMLDetailsElement>(
  function ToolCallCard({ call, answered, ...props }, ref) {
    const status = answered ? 'answered' : call.status
    return (
      <Disclosure
        summary={<StatusLine status={status} title={humanize(call.name)} />}
        data-state={status}
        data-tool={call.name}
        {...styled('rw-tool', props)}
        ref={ref}
      >
        <Details call={call} />
      </Disclosure>
    )
  },
)
