import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import { formatPointer } from './pointer.js'
import { isObject, type JsonObject } from './value.js'

export type JsonSchema = Readonly<JsonObject>

/** A Standard Schema (zod, valibot, arktype) or plain JSON Schema. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> | JsonSchema

export type Checked<Value> = { value: Value; problem?: undefined } | { problem: string }

const isStandard = <Output>(schema: Schema<Output>): schema is StandardSchemaV1<unknown, Output> =>
  '~standard' in schema

/** The JSON Schema of what `schema` accepts, or `undefined` if its library cannot say. */
export function toJsonSchema(schema: Schema): JsonSchema | undefined {
  if (!isStandard(schema)) return schema
  const { jsonSchema } = schema['~standard'] as Partial<StandardJSONSchemaV1['~standard']>
  if (!jsonSchema) return undefined
  // Some providers refuse a tool whose schema names its dialect.
  const { $schema: _, ...rest } = jsonSchema.input({ target: 'draft-2020-12' })
  return rest
}

/**
 * Validates `value`. A Standard Schema gives its output, with defaults and transforms applied.
 * `untrusted` marks a JSON Schema that an agent wrote.
 */
export async function check<Output>(
  schema: Schema<Output>,
  value: unknown,
  untrusted = false,
): Promise<Checked<Output>> {
  if (untrusted || !isStandard(schema)) {
    const { findProblem } = await import('./json-schema.js')
    const problem = await findProblem(schema as JsonSchema, value, untrusted)
    return problem ? { problem } : { value: value as Output }
  }
  const result = await schema['~standard'].validate(value)
  if (!result.issues) return { value: result.value }
  const problems = result.issues.map(({ path = [], message }) => {
    const keys = Array.from(path, (step) => String(isObject(step) ? step.key : step))
    return keys.length > 0 ? `${formatPointer(keys)}: ${message}` : message
  })
  return { problem: problems.join('; ') }
}
