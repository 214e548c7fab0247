import type { StandardSchemaV1 } from '@standard-schema/spec'
import { check, toJsonSchema, type Checked, type JsonSchema } from '../json/schema.js'
import { isObject, isTooDeep, MAX_DEPTH, member, parseJson, type JsonObject } from '../json/value.js'
import type { ContentPart, ToolDeclaration } from './types.js'

export interface ToolContext {
  /** Aborted when the run is stopped. */
  signal: AbortSignal
  toolCallId: string
}

/** A tool that an agent can call: in the app (a frontend tool), or beside a model on a server. */
export interface Tool<Args = JsonObject, Result = unknown, Name extends string = string> {
  name: Name
  description: string
  /** A Standard Schema (zod, valibot, arktype), plain JSON Schema, or a type per name. Arguments are checked against it. */
  parameters?: StandardSchemaV1<unknown, Args> | JsonSchema
  /** What the agent is told, for a Standard Schema that cannot give its own JSON Schema. */
  jsonSchema?: JsonSchema
  /** Without it, the call waits for a person to give the result. */
  execute?(args: Args, context: ToolContext): Result | Promise<Result>
  /** Whether a person must approve the call before it runs. */
  needsApproval?: boolean | { check(args: Args): boolean | Promise<boolean> }['check']
}

/** A tool with any arguments, as lists of tools hold them. */
export type AnyTool = Tool<unknown>

/** A tool's schema, with the shorthand `{ city: 'string' }` written out. */
function schemaOf({ parameters }: AnyTool): AnyTool['parameters'] {
  const fields = Object.entries(parameters ?? {})
  const isShorthand =
    fields.length > 0 &&
    member(parameters, 'type') !== 'object' &&
    fields.every(
      ([, type]) => typeof type === 'string' && /^(string|number|integer|boolean|array|object)$/.test(type),
    )
  if (!isShorthand) return parameters
  const properties = Object.fromEntries(
    fields.map(([key, type]) => [key, type === 'array' ? { type, items: {} } : { type }]),
  )
  return { type: 'object', properties, required: Object.keys(properties) }
}

/** What the agent is told about a tool. */
export function declareTool(tool: AnyTool): ToolDeclaration {
  const { name, description, jsonSchema } = tool
  const parameters = schemaOf(tool)
  const schema = jsonSchema ?? (parameters ? toJsonSchema(parameters) : { type: 'object', properties: {} })
  if (schema) return { name, description, parameters: schema }
  throw new TypeError(
    `The schema of tool "${name}" cannot give JSON Schema. Pass jsonSchema too, or for valibot use toStandardJsonSchema.`,
  )
}

/**
 * Defines a tool, with the type of its arguments inferred from `parameters`.
 *
 * @example
 * defineTool({
 *   name: 'setTheme',
 *   description: 'Switches the page between light and dark.',
 *   parameters: z.object({ theme: z.enum(['light', 'dark']) }),
 *   execute: ({ theme }) => setTheme(theme),
 * })
 */
export function defineTool<Args = JsonObject, Result = unknown, const Name extends string = string>(
  tool: Tool<Args, Result, Name>,
): Tool<Args, Result, Name> {
  if (!tool.name) throw new TypeError('A tool needs a name.')
  return tool
}

/** A call's arguments, or `undefined` if they are not one JSON object. Empty text means `{}`. */
export function parseArguments(text: string): JsonObject | undefined {
  const value = text.trim() ? parseJson(text) : {}
  return isObject(value) && !isTooDeep(value, MAX_DEPTH) ? value : undefined
}

/** Parses and validates a call's arguments. A problem is worded for the model that made the call. */
export async function checkArguments(tool: AnyTool, text: string): Promise<Checked<unknown>> {
  const value = parseArguments(text)
  if (!value) return { problem: 'The arguments are not one JSON object, so the tool did not run.' }
  const checked = tool.parameters ? await check(schemaOf(tool)!, value) : { value }
  if (checked.problem === undefined) return checked
  return { problem: `The arguments are invalid, so the tool did not run. ${checked.problem}` }
}

export const needsApproval = async (tool: AnyTool, args: unknown): Promise<boolean> =>
  Boolean(typeof tool.needsApproval === 'function' ? await tool.needsApproval(args) : tool.needsApproval)

/**
 * Whether an answer's payload approves a call: yes for none, `true` or `{ approved: true }`, no for `false` or
 * `{ approved: false }`, and `undefined` for anything else, which must never count as a yes.
 */
export function readApproval(payload: unknown): boolean | undefined {
  if (payload === undefined) return true
  const verdict = isObject(payload) ? payload.approved : payload
  return typeof verdict === 'boolean' ? verdict : undefined
}

function isMediaPart(part: unknown) {
  if (
    !isObject(part) ||
    !isObject(part.source) ||
    !/^(image|audio|video|document)$/.test(part.type as string)
  )
    return false
  const { type, value, mimeType } = part.source
  return (
    typeof value === 'string' &&
    (type === 'data' ? typeof mimeType === 'string' : type === 'url' || type === 'file')
  )
}
const isTextPart = (part: unknown) => isObject(part) && part.type === 'text' && typeof part.text === 'string'

/** What a tool returned, as a tool message's content: text as it is, parts if they hold media, or else JSON. */
export function toResultContent(result: unknown): string | ContentPart[] {
  if (typeof result === 'string') return result
  const isParts =
    Array.isArray(result) && result.some(isMediaPart) && result.every((p) => isMediaPart(p) || isTextPart(p))
  // Providers refuse an empty result, and a model needs to hear that the call worked.
  return isParts ? (result as ContentPart[]) : (JSON.stringify(result) ?? 'Done.')
}
