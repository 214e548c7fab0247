'use client'
import { part, styled, type PartProps } from '../dom/part.js'
import { useThread } from '../react/hooks.js'
import type { Turn } from '../react/turns.js'
import { useTurnInfo } from '../react/use-turns.js'
import type { ThreadSnapshot } from '../thread/types.js'
import { MessageActions } from './actions.js'
import { useLabels } from './config.js'
import { Icon } from './icon.js'
import { Dots } from './notices.js'
import type { TurnProps } from './renderers.js'
import { TurnParts } from './turn-parts.js'

export const ENDINGS = { stopped: 'stopped', cut: 'cut', length: 'tokenLimit' } as const

/** Whether something in the turn already moves, so that it needs no dots. */
function showsProgress({ parts }: Turn, { messageInfo, toolCalls, run }: ThreadSnapshot): boolean {
  const last = parts.at(-1)
  if (last?.type === 'text' || last?.type === 'reasoning') {
    if (messageInfo.get(last.id)?.streaming) return true
  } else if (
    last?.type === 'tool-call' &&
    /^(streaming|pending|running)$/.test(toolCalls.get(last.id)?.status ?? '')
  ) {
    return true
  }
  return [...(run?.subagents ?? []), ...(last ? [] : (run?.steps ?? []))].some(
    ({ status }) => status === 'running',
  )
}

function Progress({ turn }: TurnProps) {
  const labels = useLabels()
  const reconnecting = useThread(({ connection }) => connection === 'reconnecting')
  const moving = useThread((snapshot) => showsProgress(turn, snapshot))
  if (reconnecting) return <Dots label={labels.reconnecting} visible />
  return moving ? null : <Dots label={labels.working} />
}

/** All that the agent did in a turn, how it ended, and its actions. */
export const AssistantMessage = /* @__PURE__ */ part<TurnProps & PartProps, HTMLElement>(
  function AssistantMessage({ turn, ...props }, ref) {
    const labels = useLabels()
    const { last, active, ending, runs } = useTurnInfo(turn)
    const waiting = useThread(({ status }) => last && status === 'waiting')
    const failed = useThread(({ status }) => last && status === 'error')
    const finished = !active && !waiting && !(failed && turn.messages.length === 0)
    return (
      <article
        aria-label={labels.assistant}
        aria-busy={active}
        data-role="assistant"
        data-state={active ? 'streaming' : waiting ? 'waiting' : (ending ?? 'complete')}
        data-last={last ? '' : undefined}
        {...styled('rw-turn', props)}
        ref={ref}
      >
        <div className="rw-parts">
          <TurnParts parts={turn.parts} runs={runs} />
          {active && <Progress turn={turn} />}
          {ending && (
            <p className="rw-notice">
              <Icon name="unfinished" />
              {labels[ENDINGS[ending]]}
            </p>
          )}
        </div>
        {/* An empty row holds the place, so that the reply does not jump when it ends. */}
        {finished ? <MessageActions turn={turn} /> : active && <div className="rw-actions" />}
      </article>
    )
  },
)
