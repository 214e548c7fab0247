'use client'
import { Fragment, memo, useMemo, type ReactNode } from 'react'
import { holdsSurface, isSurfaceTool } from '../a2ui/thread/detect.js'
import { member } from '../json/value.js'
import { Markdown } from '../markdown/streaming-markdown.js'
import type {
  ActivityMessage,
  AssistantMessage,
  ReasoningMessage,
  ToolMessage,
  Message,
} from '../protocol/types.js'
import { useThreadInstance } from '../react/context.js'
import { useThread } from '../react/hooks.js'
import type { TurnPart } from '../react/turns.js'
import { asksForResult } from '../thread/dialects.js'
import type { Run, Subagent, ThreadSnapshot } from '../thread/types.js'
import { useConfig, useLabels } from './config.js'
import { Reasoning, Steps, SubagentCard } from './progress.js'
import type { ActivityProps, ToolProps } from './renderers.js'
import { Boundary, draw, type Renderer } from './slot.js'
import { Surfaces } from './surfaces.js'
import { parseResult, ToolCallCard } from './tool-call.js'

function isStreaming(
  { messageInfo, messages, status, connection }: ThreadSnapshot,
  message: Message,
): boolean {
  // Of another tab's run, only what it has saved is known.
  const isElsewhere = status === 'streaming' && connection === 'idle' && !('toolCalls' in message)
  return messageInfo.get(message.id)?.streaming ?? (isElsewhere && messages.at(-1)?.id === message.id)
}

/** Answers leave together, so a call whose question has been answered waits on until the others have been too. */
function isAnswered({ toolCalls, interrupts, messageInfo, run, runs }: ThreadSnapshot, id: string): boolean {
  const call = toolCalls.get(id)
  if (call?.status !== 'waiting' || interrupts.some(({ toolCallId }) => toolCallId === id)) return false
  return [run, runs.get(messageInfo.get(call.messageId)?.runId ?? '')].some(
    (asker) =>
      asker?.outcome?.type === 'interrupt' &&
      asker.outcome.interrupts.some((asked) => asked.toolCallId === id && !asksForResult(asked)),
  )
}

const TextPart = /* @__PURE__ */ memo(function TextPart({
  message,
}: {
  message: AssistantMessage | ReasoningMessage
}) {
  const { components } = useConfig()
  const streaming = useThread((snapshot) => isStreaming(snapshot, message))
  const render =
    message.role === 'reasoning' ? (components?.Reasoning ?? Reasoning) : (components?.Markdown ?? Markdown)
  return draw(render, { text: message.content ?? '', streaming })
})

const ToolPart = /* @__PURE__ */ memo(function ToolPart({ id }: { id: string }) {
  const { components, toolRenderers, interruptRenderers } = useConfig()
  const thread = useThreadInstance()
  const call = useThread(({ toolCalls }) => toolCalls.get(id))
  const own = toolRenderers?.findLast(({ name }) => name === call?.name)
  const content = own && call?.result
  const result = useMemo(() => parseResult(content), [content])
  // The built-in approval shows the call itself.
  const asked = useThread(
    ({ interrupts }) =>
      !components?.Approval &&
      interrupts.some(({ toolCallId, reason }) => toolCallId === id && !member(interruptRenderers, reason)),
  )
  const answered = useThread((snapshot) => isAnswered(snapshot, id))
  if (!call) return null

  const card = draw(components?.ToolCallCard ?? ToolCallCard, { call, answered })
  // A call that draws a surface is shown by that surface, unless it failed.
  if (!own) return asked || (isSurfaceTool(call.name) && !call.error) ? null : card
  const addResult = (value: unknown) => thread.addToolResult(id, value)
  return (
    <Boundary input={call} fallback={card}>
      {draw(own.render, {
        call,
        answered,
        status: call.status,
        args: call.args,
        result: call.error ? undefined : result,
        addResult,
      } as ToolProps)}
    </Boundary>
  )
})

const DataPart = /* @__PURE__ */ memo(function DataPart({
  message,
}: {
  message: ActivityMessage | ToolMessage
}) {
  const labels = useLabels()
  const { activityRenderers } = useConfig()
  const own = (message.role === 'activity' ? member(activityRenderers, message.activityType) : undefined) as
    Renderer<ActivityProps> | undefined
  if (!own && !holdsSurface(message)) return null
  return (
    <Boundary input={message} fallback={<p className="rw-notice">{labels.renderFailed}</p>}>
      {own && message.role === 'activity' ? draw(own, { message }) : <Surfaces messageId={message.id} />}
    </Boundary>
  )
})

export interface TurnPartsProps {
  parts: readonly TurnPart[]
  /** The turn's runs, which hold its steps and name its subagents. */
  runs: readonly Run[]
}

/** The steps and parts of a reply, each drawn by the app's renderer or the built-in one. */
export function TurnParts({ parts, runs }: TurnPartsProps): ReactNode {
  const { components } = useConfig()
  const steps = runs.flatMap((run) => run.steps)
  const asks = useThread(
    ({ interrupts, run }) => interrupts.length > 0 && runs.some(({ id }) => id === run?.id),
  )
  // A suspended subagent comes back in a later run, which then has the last word. Or its question goes, and it does not.
  const settled = (each: Subagent): Subagent =>
    each.status === 'suspended' && !asks ? { ...each, status: 'incomplete' } : each
  const subagents = new Map<string, Subagent>(
    runs.flatMap((run) => run.subagents.map((each) => [each.id, settled(each)])),
  )
  const groups = new Map(parts.flatMap((each) => (each.type === 'subagent' ? [[each.id, each.parts]] : [])))
  const parentOf = (id: string) => {
    const parent = subagents.get(id)?.parentSubagentRunId
    return parent !== undefined && parent !== id && subagents.has(parent) ? parent : undefined
  }

  function drawOwn(owner: string | undefined, own: readonly TurnPart[]): ReactNode {
    const placed = own.filter((each) => each.type !== 'subagent' || parentOf(each.id) === owner)
    // Subagents that have said nothing, and nested ones, have no place among their owner's messages.
    const others = [...subagents.keys()].filter(
      (id) => parentOf(id) === owner && (owner !== undefined || !groups.has(id)),
    )
    const ownSteps = steps.filter((step) => step.subagentRunId === owner)
    return (
      <>
        {ownSteps.length > 0 && draw(components?.Steps ?? Steps, { steps: ownSteps })}
        {[...placed.map(drawPart), ...others.map(drawSubagent)]}
      </>
    )
  }

  const drawSubagent = (id: string) => (
    <Fragment key={`subagent ${id}`}>
      {draw(components?.SubagentCard ?? SubagentCard, {
        subagent: subagents.get(id),
        children: drawOwn(id, groups.get(id) ?? []),
      })}
    </Fragment>
  )

  function drawPart(each: TurnPart): ReactNode {
    const key = `${each.type} ${each.id}`
    if (each.type === 'subagent') return drawSubagent(each.id)
    if (each.type === 'tool-call') return <ToolPart key={key} id={each.id} />
    if (each.type === 'activity' || each.type === 'tool-result')
      return <DataPart key={key} message={each.message} />
    return <TextPart key={key} message={each.message} />
  }

  return drawOwn(undefined, parts)
}
