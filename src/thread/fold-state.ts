import { isEqual } from '../json/value.js'
import type { Slips } from '../protocol/diagnostics.js'
import type { EventOf } from '../protocol/types.js'
import type { SharedState } from './shared-state.js'

/**
 * Applies one run's events about state. LangGraph opens each run with an empty snapshot, which would blank the app
 * and, after Stop or an error, leave it blank. So by default such an opening counts only once more has come.
 */
export class StateFold {
  private phase: 'untouched' | 'blanked' | 'written' = 'untouched'

  constructor(
    private readonly state: SharedState,
    private readonly slips: Slips,
  ) {}

  snapshot({ snapshot }: EventOf<'STATE_SNAPSHOT'>): void {
    const waits = this.phase !== 'written' && !this.slips.strict && isEqual(snapshot, {})
    this.phase = waits ? 'blanked' : 'written'
    if (!waits) this.state.snapshot(snapshot)
  }

  delta({ delta }: EventOf<'STATE_DELTA'>): void {
    this.settle()
    const problem = this.state.delta(delta)
    if (problem) this.slips.warn('patch-failed', `${problem}; the state may be stale`)
  }

  /** Applies an empty opening that was held back. */
  settle(): void {
    if (this.phase === 'blanked') this.state.snapshot({})
    this.phase = 'written'
  }
}
