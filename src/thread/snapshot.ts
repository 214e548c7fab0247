import type { Diagnostic } from '../protocol/diagnostics.js'
import type { Driver } from './driver.js'
import type { Parts } from './parts.js'
import type { Persistence } from './persistence.js'
import type { ThreadSnapshot, ThreadStatus } from './types.js'

const KEPT_DIAGNOSTICS = 200

export class DiagnosticLog {
  private recent: Diagnostic[] = []
  private sealed: readonly Diagnostic[] | undefined

  add(diagnostic: Diagnostic): void {
    if (this.recent.push(diagnostic) > KEPT_DIAGNOSTICS) this.recent.shift()
    this.sealed = undefined
  }

  seal(): readonly Diagnostic[] {
    return (this.sealed ??= this.recent.slice())
  }
}

function statusOf(driver: Driver, persistence: Persistence | undefined): ThreadStatus {
  if (persistence?.loadError) return 'error'
  if (persistence && !persistence.loaded) return 'loading'
  return persistence?.foreignRun ? 'streaming' : driver.status
}

export function buildSnapshot(
  { threadId, conversation, queue, runs }: Parts,
  driver: Driver,
  persistence: Persistence | undefined,
  diagnostics: DiagnosticLog,
): ThreadSnapshot<unknown> {
  const { messages, calls, state, interrupts } = conversation
  const { stream } = driver
  const sealed = messages.seal()
  const toolCalls = calls.seal()
  return {
    threadId,
    status: statusOf(driver, persistence),
    messages: sealed,
    messageInfo: messages.sealInfo(conversation.heads()),
    state: state.seal(toolCalls),
    stateStale: state.stale,
    toolCalls,
    interrupts: interrupts.seal(),
    queue: queue.seal(),
    connection: stream?.connection ?? 'idle',
    saveFailed: persistence?.saveFailed ?? false,
    error: persistence?.loadError ?? driver.error,
    diagnostics: diagnostics.seal(),
    run: stream?.reader.fold.record.seal() ?? runs.last,
    runs: runs.byId,
  }
}
