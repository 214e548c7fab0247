import { valueAt } from '../../json/pointer.js'
import type { JsonObject } from '../../json/value.js'
import { findFunction } from '../catalog/catalog.js'
import { toText } from '../model/coerce.js'
import { ROOT_SCOPE, type Call } from '../model/expression.js'
import { StrictReader } from '../model/strict-reader.js'
import { quote } from '../wire/issues.js'
import { messageOf } from '../wire/messages.js'
import type { Operation } from '../wire/operations.js'
import { evaluateOnce, runFunction, unknownFunction } from './evaluate.js'
import type { Settings } from './options.js'

function refuse(_code: string, path: string, message: string): never {
  throw new Error(`${path}: ${message}`)
}

/** Checks and runs a function that an agent called. */
export async function runAgentCall(
  { call, version }: Extract<Operation, { type: 'call' }>,
  surface: { settings: Settings; catalogId: string | undefined; data: unknown },
): Promise<{ value: unknown } | { error: { code: string; message: string } }> {
  const { settings, data } = surface
  const { catalogs } = settings
  const name = toText(call['@call'])
  const catalogId = toText(call.catalogId) || surface.catalogId
  const definition = findFunction(catalogs, catalogId, name)
  let code = 'INVALID_FUNCTION_CALL'
  try {
    if (!definition?.run || (definition.allowedCallers ?? 'rendererOnly') === 'rendererOnly')
      throw new Error(`There is no function ${quote(name)} that an agent may call.`)
    const reader = new StrictReader(version, refuse, { catalogs, catalogId })
    const given = reader.value(call.args ?? {}, { type: 'object', props: definition.args }, 'args')
    const read = (keys: readonly string[]) => valueAt(data, keys)
    const environment = { settings, version, catalogId, scope: ROOT_SCOPE, read }
    const askAgent = (inner: Call) => Promise.reject(unknownFunction(inner.name))
    const args = (await evaluateOnce(given, environment, askAgent)) as JsonObject
    code = 'EXECUTION_ERROR'
    const value = await runFunction(definition, args, {
      ...environment,
      call: (_call, _args, run) => run?.(),
    })
    return { value: value ?? null }
  } catch (error) {
    return { error: { code, message: messageOf(error) } }
  }
}
