import { member, type JsonObject } from '../../json/value.js'
import { findFunction } from '../catalog/catalog.js'
import { toText } from '../model/coerce.js'
import { ROOT_SCOPE, type Call } from '../model/expression.js'
import { ValueReader } from '../model/read-value.js'
import { quote } from '../wire/issues.js'
import { isV1, messageOf, type FunctionResponse } from '../wire/messages.js'
import type { Operation } from '../wire/operations.js'
import { evaluateOnce, runFunction, unknownFunction } from './evaluate.js'
import type { Settings } from './options.js'
import type { Outbox } from './outbox.js'
import type { LiveSurface } from './surface.js'

type Of<Type> = Extract<Operation, { type: Type }>

/** v1.0's function calls, from the renderer to the agent and back. */
export class FunctionCalls {
  private readonly waiting = new Map<string, (response: Of<'response'>) => void>()

  constructor(
    private readonly settings: () => Settings,
    private readonly outbox: Outbox,
  ) {}

  /** Asks the agent for a function that the renderer lacks. It throws where there is no way to ask. */
  ask(
    { id: surfaceId, version }: LiveSurface,
    { name, catalogId }: Call,
    args: JsonObject,
  ): Promise<unknown> {
    const { onMessage, callTimeoutMs = 30_000 } = this.settings()
    if (!isV1(version) || !onMessage) throw unknownFunction(name)
    const functionCallId = `call-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`
    const callFunction = { '@call': name, args, ...(catalogId && { catalogId }) }
    let timer: ReturnType<typeof setTimeout>
    return new Promise((resolve, reject) => {
      const fail = (reason: string) =>
        reject(new Error(`The agent's function ${quote(name)} failed: ${reason}`))
      timer = setTimeout(fail, callTimeoutMs, `no answer came in ${callTimeoutMs} ms.`)
      this.waiting.set(functionCallId, ({ value, error }) =>
        error ? fail(toText(member(error, 'message'))) : resolve(value),
      )
      // Later, because a render may be what needs the value.
      Promise.resolve()
        .then(() =>
          this.outbox.send(version, { callAgentFunction: { surfaceId, functionCallId, callFunction } }),
        )
        .catch((error: unknown) => fail(messageOf(error)))
    }).finally(() => {
      clearTimeout(timer)
      this.waiting.delete(functionCallId)
    })
  }

  settle(response: Of<'response'>): void {
    this.waiting.get(response.id)?.(response)
  }

  /** Runs a function for the agent, and sends the answer. */
  async answer(request: Of<'call'>, surface: LiveSurface | undefined): Promise<void> {
    const { id: functionCallId, version, surfaceId } = request
    const settings = this.settings()
    const name = toText(request.call['@call'])
    const catalogId = toText(request.call.catalogId) || surface?.catalogId
    const definition = findFunction(settings.catalogs, catalogId, name)
    let code = 'INVALID_FUNCTION_CALL'
    let response: FunctionResponse
    try {
      if (!definition?.run || (definition.allowedCallers ?? 'rendererOnly') === 'rendererOnly')
        throw new Error(`There is no function ${quote(name)} that an agent may call.`)
      const report = (_code: string, path: string, message: string) => {
        throw new Error(`${path}: ${message}`)
      }
      const reader = new ValueReader(version, {
        catalogs: settings.catalogs,
        catalogId,
        strict: true,
        report,
      })
      const given = reader.value(request.call.args ?? {}, { type: 'object', props: definition.args }, 'args')
      const read = (keys: readonly string[]) => surface?.data.get(keys)
      const environment = { settings, version, catalogId, scope: ROOT_SCOPE, read }
      const refuse = (call: Call) => Promise.reject(unknownFunction(call.name))
      const args = (await evaluateOnce(given, environment, refuse)) as JsonObject
      code = 'EXECUTION_ERROR'
      const value = await runFunction(definition, args, {
        ...environment,
        call: (_call, _args, run) => run?.(),
      })
      response = { functionCallId, value: value ?? null }
    } catch (error) {
      response = { functionCallId, error: { code, message: messageOf(error) } }
    }
    await this.outbox
      .send(version, { rendererFunctionResponse: response })
      ?.catch((error: unknown) => this.outbox.reportFailedHandler(error, surfaceId, version))
  }
}
