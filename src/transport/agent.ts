import type { Transport } from '../protocol/transport.js'
import type { RunAgentInput } from '../protocol/types.js'

interface Observable {
  subscribe(observer: { next(event: unknown): void; error(error: unknown): void; complete(): void }): {
    unsubscribe(): void
  }
}

interface Runner {
  run(input: RunAgentInput): Observable
}

/** The part of `@ag-ui/client`'s `AbstractAgent` that is used. */
export interface ObservableAgent extends Runner {
  abortRun?(): void
}

/** What an `AbstractAgent` has besides, though its type keeps some of it private. */
interface Internals extends ObservableAgent {
  middlewares?: { run(input: RunAgentInput, next: Runner): Observable }[]
  abortController?: AbortController
}

/** The agent behind the middleware that was added with `use`, which its own `run` passes by. */
const withMiddleware = (agent: Internals, input: RunAgentInput): Runner =>
  (agent.middlewares ?? []).reduceRight<Runner>((next, middleware) => {
    // Middleware reads the history from the agent that it wraps.
    const wrapped = {
      run: (inner: RunAgentInput) => next.run(inner),
      messages: input.messages,
      state: input.state,
    }
    return { run: (outer) => middleware.run(outer, wrapped) }
  }, agent)

/** Makes a transport of any `@ag-ui/client` agent, such as a framework's integration, with its middleware. */
export function agentTransport(agent: ObservableAgent): Transport {
  return async function* (input, { signal }) {
    const internals: Internals = agent
    // `HttpAgent` renews its controller only in `runAgent`, so one Stop would abort every later run.
    const controller = internals.abortController && (internals.abortController = new AbortController())
    let events: unknown[] = []
    let end: { error?: unknown } | undefined
    let wake = () => {}
    const finish = (ending: typeof end) => {
      end ??= ending
      wake()
    }
    const subscription = withMiddleware(agent, input)
      .run(input)
      .subscribe({
        next(event) {
          events.push(event)
          wake()
        },
        error: (error) => finish({ error }),
        complete: () => finish({}),
      })
    const abort = () => {
      if (end) return
      subscription.unsubscribe()
      if (controller) controller.abort()
      else agent.abortRun?.()
      finish({})
    }
    signal.addEventListener('abort', abort)
    try {
      while (events.length > 0 || !end) {
        if (events.length === 0) await new Promise<void>((resolve) => (wake = resolve))
        const batch = events
        events = []
        yield batch
      }
      if ('error' in end) throw end.error
    } finally {
      signal.removeEventListener('abort', abort)
      abort()
    }
  }
}
