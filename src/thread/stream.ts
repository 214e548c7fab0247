import { AgentError, toAgentError } from '../protocol/error.js'
import { abortReason, type ConnectionState, type Notice } from '../protocol/transport.js'
import type { RunAgentInput } from '../protocol/types.js'
import type { Parts } from './parts.js'
import type { ResponseReader } from './response-reader.js'
import { checkSchemas } from './run-schemas.js'
import type { SavedRun } from './saved.js'
import type { Outcome } from './types.js'

/** How long a response may stay open and silent after its terminal event, in case an error follows. */
const LINGER_MS = 5000

export interface StreamListener {
  /** `urgent` is a change of status, which is shown and stored at once. */
  onChange: (urgent: boolean) => void
  onEnd: (outcome: Outcome) => void
}

/** Sends one request, or rejoins one, and feeds its response to a reader. */
export class Stream {
  connection: ConnectionState = 'connecting'
  received = false
  private rejoining = false
  /** The signal says so too, but is slow to ask for each event. */
  private aborted = false
  private sentState: unknown
  private readonly controller = new AbortController()
  private linger: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly host: Parts,
    readonly reader: ResponseReader,
    public rejoin: SavedRun['rejoin'],
    private readonly listener: StreamListener,
  ) {}

  async run(buildInput: () => RunAgentInput): Promise<void> {
    const { signal } = this.controller
    this.rejoining = this.rejoin !== undefined
    // The rest of this tick may still register tools or change options.
    await Promise.resolve()
    let failure: AgentError | undefined
    try {
      if (this.aborted) return
      const input = this.build(buildInput)
      const link = { signal, cursor: this.rejoin?.cursor, report: (notice: Notice) => this.notice(notice) }
      for await (const frames of this.host.options.transport(input, link)) {
        this.take(Array.isArray(frames) ? frames : [frames])
        if (this.aborted) return
      }
    } catch (error) {
      failure = toAgentError(error, 'network', 'The transport failed')
    }
    await this.conclude(failure)
  }

  /** Lets go of the response. Nothing of it is applied after this. */
  abort(kind: 'stop' | 'release'): void {
    this.aborted = true
    clearTimeout(this.linger)
    this.controller.abort(abortReason(kind))
  }

  private build(buildInput: () => RunAgentInput): RunAgentInput {
    try {
      const input = buildInput()
      this.sentState = input.state
      this.host.inspect({ type: 'request', input })
      return input
    } catch (error) {
      throw toAgentError(error, 'protocol', 'The request could not be built')
    }
  }

  private take(frames: unknown[]) {
    const { host, reader } = this
    if (frames.length === 0 || this.aborted || this.connection === 'idle') return
    const first = !this.received
    if (first) this.begin()
    try {
      for (const frame of frames) {
        host.inspect({ type: 'frame', frame })
        reader.accept(frame)
        if (this.aborted) return
      }
    } catch (error) {
      const failure = toAgentError(error, 'protocol', 'An event could not be applied')
      // Aborted first, or the transport would take the end of reading for a client that may come back.
      this.abort('stop')
      if (failure.diagnostic) host.report({ ...failure.diagnostic, runId: reader.fold.record.id })
      const { verdict } = reader.fold
      return this.listener.onEnd(
        verdict?.type === 'error' && !host.options.strict ? verdict : { type: 'error', error: failure },
      )
    }
    if (this.linger !== undefined) clearTimeout(this.linger)
    this.linger =
      reader.fold.verdict && !host.options.strict ? setTimeout(this.giveUpOnClose, LINGER_MS) : undefined
    this.listener.onChange(first)
  }

  private begin() {
    const { conversation } = this.host
    this.received = true
    this.connection = 'open'
    // The agent has the answers now.
    conversation.interrupts.all = []
    if (!this.rejoining) return
    // The run is read again from its cursor. Until now what was saved of it stayed, in case it could not be.
    conversation.replace(this.rejoin!.messages)
    conversation.state.snapshot(this.rejoin!.state)
  }

  private readonly giveUpOnClose = () =>
    void this.conclude(new AgentError('timeout', `The response stayed open for ${LINGER_MS} ms.`))

  private notice(notice: Notice) {
    const { host } = this
    if (this.aborted) return
    if (notice.type === 'diagnostic') host.report({ runId: this.reader.fold.record.id, ...notice.diagnostic })
    else if (notice.type === 'connection') this.connection = notice.state
    // Later cursors are of no use after a reload, when what was open is forgotten and the run is read again.
    else if (this.rejoin) return
    else {
      const { messages, state } = host.conversation
      this.rejoin = { cursor: notice.cursor, messages: messages.seal(), state: state.agentValue }
    }
    this.listener.onChange(true)
  }

  private async conclude(failure: AgentError | undefined) {
    if (this.aborted || this.connection === 'idle') return
    this.connection = 'idle'
    clearTimeout(this.linger)
    let outcome = this.reader.fold.outcome()
    if (outcome && failure) {
      this.host.report({
        code: 'not-closed',
        message: `The run had ended, and its outcome stands. ${failure.message}`,
      })
    }
    outcome ??= {
      type: 'error',
      error: failure ?? new AgentError('truncated', 'The response ended before the run did.'),
    }
    if (outcome.type === 'success' || outcome.type === 'interrupt') {
      const error = await checkSchemas(this.host, this.reader.fold, outcome, this.sentState).catch(
        (cause: unknown) => toAgentError(cause, 'protocol', 'A schema threw'),
      )
      if (this.aborted) return
      if (error) outcome = { type: 'error', error }
    }
    this.abort('release')
    this.listener.onEnd(outcome)
  }
}
