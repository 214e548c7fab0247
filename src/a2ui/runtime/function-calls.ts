import { member, type JsonObject } from '../../json/value.js'
import { toText } from '../model/coerce.js'
import type { Call } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { isV1, messageOf } from '../wire/messages.js'
import type { Operation } from '../wire/operations.js'
import { unknownFunction } from './evaluate.js'
import type { Settings } from './options.js'
import type { Outbox } from './outbox.js'
import type { LiveSurface } from './surface.js'

type Of<Type> = Extract<Operation, { type: Type }>

/** v1.0's function calls, from the renderer to the agent and back. */
export class FunctionCalls {
  readonly #waiting = new Map<string, (response: Of<'response'>) => void>()
  readonly #settings: () => Settings
  readonly #outbox: Outbox

  constructor(settings: () => Settings, outbox: Outbox) {
    this.#settings = settings
    this.#outbox = outbox
  }

  /** Asks the agent for a function that the renderer lacks. It throws where there is no way to ask. */
  ask(
    { id: surfaceId, version }: LiveSurface,
    { name, catalogId }: Call,
    args: JsonObject,
  ): Promise<unknown> {
    const { onMessage, callTimeoutMs = 30_000 } = this.#settings()
    if (!isV1(version) || !onMessage) throw unknownFunction(name)
    const functionCallId = `call-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`
    const callFunction = { '@call': name, args, ...(catalogId && { catalogId }) }
    let timer: ReturnType<typeof setTimeout>
    return new Promise((resolve, reject) => {
      const fail = (reason: string) =>
        reject(new Error(`The agent's function ${quote(name)} failed: ${reason}`))
      timer = setTimeout(fail, callTimeoutMs, `no answer came in ${callTimeoutMs} ms.`)
      this.#waiting.set(functionCallId, ({ value, error }) =>
        error ? fail(toText(member(error, 'message'))) : resolve(value),
      )
      // Later, because a render may be what needs the value.
      Promise.resolve()
        .then(() =>
          this.#outbox.send(version, { callAgentFunction: { surfaceId, functionCallId, callFunction } }),
        )
        .catch((error: unknown) => fail(messageOf(error)))
    }).finally(() => {
      clearTimeout(timer)
      this.#waiting.delete(functionCallId)
    })
  }

  settle(response: Of<'response'>): void {
    this.#waiting.get(response.id)?.(response)
  }

  /** Runs a function for the agent, on the data as it is now, and sends the answer. */
  async answer(request: Of<'call'>, surface: LiveSurface | undefined): Promise<void> {
    const { id: functionCallId, version, surfaceId } = request
    const caller = { settings: this.#settings(), catalogId: surface?.catalogId, data: surface?.data.get([]) }
    // Few agents call a renderer, and checking such a call takes the validator's reader.
    const outcome = await import('./agent-call.js')
      .then(({ runAgentCall }) => runAgentCall(request, caller))
      .catch((error: unknown) => ({ error: { code: 'EXECUTION_ERROR', message: messageOf(error) } }))
    await this.#outbox
      .send(version, { rendererFunctionResponse: { functionCallId, ...outcome } })
      ?.catch((error: unknown) => this.#outbox.reportFailedHandler(error, surfaceId, version))
  }
}
