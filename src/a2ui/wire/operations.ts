import { MAX_DEPTH, isObject, isTooDeep, member, parseJson, type JsonObject } from '../../json/value.js'
import { ENVELOPE_KEY } from './envelope.js'
import { quote, type Issue, type IssueCode } from './issues.js'
import { isV1, messageOf, type Theme, type Version } from './messages.js'
import { pathKeys } from './path.js'
import { translateV08 } from './v08.js'

/** What `createSurface` says about a surface. */
export interface SurfaceSettings {
  root: string
  catalogId: string | undefined
  theme: Theme | undefined
  sendDataModel: boolean
}

/** A component as its message gave it. `index` is its place in that message. */
export interface ComponentSource {
  id: string
  raw: JsonObject
  version: Version
  index: number
}

type Change =
  | { type: 'create'; settings: SurfaceSettings }
  | { type: 'components'; components: ComponentSource[] }
  /** `undefined` deletes. A `seed` is written only where there is no value yet. */
  | { type: 'data'; keys: string[]; value: unknown; seed?: true }
  | { type: 'delete' }
  | { type: 'call'; id: string; call: JsonObject }
  | { type: 'response'; id: string; value: unknown; error: unknown }

/** One step of a message of any version. */
export type Operation = Change & { surfaceId: string; version: Version }

export type MessageIssue = Issue & { surfaceId: string; version: Version }

const STAMPS = ['v0.9', 'v0.9.1', '1.0', 'v1.0']
const KINDS = ['createSurface', 'updateComponents', 'updateDataModel', 'deleteSurface']
const CALL_KINDS = ['callRendererFunction', 'agentFunctionResponse']
const V08_KINDS = ['beginRendering', 'surfaceUpdate', 'dataModelUpdate']

const isKind = (key: string) => KINDS.includes(key) || CALL_KINDS.includes(key) || V08_KINDS.includes(key)

/** The single messages in a batch. A line that is not JSON stays text, for the reader to report. */
export function listMessages(input: unknown): unknown[] {
  if (typeof input === 'string') {
    // A model's output, or a paste from a page, may still be in its code fence.
    const text = input.trim().replace(/^```\w*|```$/g, '')
    const whole = parseJson(text)
    if (whole !== undefined) return listMessages(whole)
    const lines = text.split(/[\r\n]/).filter((line) => line.trim())
    // One value over several lines has one fault, not one per line.
    if (/^\s*[[{]\s*$/.test(lines[0] ?? '')) return [text]
    return lines.flatMap((line) => parseJson(line) ?? line)
  }
  const list = member(input, 'messages') ?? member(input, ENVELOPE_KEY) ?? input
  return Array.isArray(list) ? list : [list]
}

function whyNoMessage(value: unknown): string {
  try {
    if (typeof value === 'string') JSON.parse(value)
    return `A message must be a JSON object, not ${quote(value)}.`
  } catch (error) {
    return `${quote(value)} is not JSON: ${(error as SyntaxError).message}`
  }
}

function readMessage(
  message: unknown,
  at: string,
  strict: boolean,
  out: Operation[],
  issues: MessageIssue[],
) {
  let version: Version = 'v0.9'
  let surfaceId = ''
  const report = (code: IssueCode, path: string, text: string) =>
    void issues.push({ code, path, message: text, surfaceId, version })
  const emit = (change: Change) => void out.push(Object.assign(change, { surfaceId, version }))

  if (isTooDeep(message, MAX_DEPTH))
    return report('max_depth_exceeded', at, `The message nests more than ${MAX_DEPTH} levels deep.`)
  if (!isObject(message)) return report('type_mismatch', at, whyNoMessage(message))
  const [given, extra] = Object.keys(message).filter(isKind)
  if (!given || extra)
    return report('invalid_value', at, `A message needs exactly one of ${KINDS.join(', ')}.`)
  const payload = message[given]
  if (!isObject(payload)) return report('type_mismatch', `${at}.${given}`, `${given} must be an object.`)
  if (typeof payload.surfaceId === 'string') surfaceId = payload.surfaceId

  const seeds: JsonObject[] = []
  const translated = translateV08(given, payload, seeds)
  const [kind, body] = translated ?? [given, payload]
  if (translated || (kind === 'deleteSurface' && message.version === undefined)) version = 'v0.8'
  else if (STAMPS.includes(message.version as string)) version = message.version as Version
  else if (message.version !== undefined)
    return report(
      'invalid_value',
      `${at}.version`,
      `Version ${quote(message.version)} has no ${kind}. Use "v0.9".`,
    )
  else if (strict) report('missing_field', `${at}.version`, 'The message needs a version, such as "v0.9".')

  const field = (name: string) => `${at}.${given}.${name}`
  const text = (name: string, required: boolean): string | undefined => {
    const value = body[name] ?? undefined
    if (typeof value === 'string') return value
    if (value !== undefined)
      report('type_mismatch', field(name), `${name} must be a string, not ${quote(value)}.`)
    else if (required) report('missing_field', field(name), `${given} needs a ${name}.`)
    return undefined
  }
  const emitData = (path: string, value: unknown, seed?: true) => {
    try {
      emit({ type: 'data', keys: pathKeys(path), value, seed })
    } catch (error) {
      report('invalid_value', field('path'), messageOf(error))
    }
  }
  const emitComponents = () => {
    const list = body.components
    if (!Array.isArray(list) || list.length === 0)
      return report(
        'empty_components',
        'components',
        'components must be an array of at least one component.',
      )
    const components = list.flatMap((raw: unknown, index) => {
      if (isObject(raw) && typeof raw.id === 'string' && raw.id) return { id: raw.id, raw, version, index }
      report('missing_id', `components[${index}].id`, 'Each component must be an object with a string id.')
      return []
    })
    emit({ type: 'components', components })
  }

  if (CALL_KINDS.includes(kind)) {
    const id = text('functionCallId', true)
    if (id === undefined) return
    if (kind === 'agentFunctionResponse') emit({ type: 'response', id, value: body.value, error: body.error })
    else emit({ type: 'call', id, call: isObject(body.callFunction) ? body.callFunction : {} })
    return
  }
  if (text('surfaceId', true) === undefined) return

  if (kind === 'createSurface') {
    const catalogId = text('catalogId', strict && !translated && !isV1(version))
    const root = (translated && text('root', strict)) ?? 'root'
    const theme = isObject(body.theme) ? body.theme : undefined
    emit({ type: 'create', settings: { root, catalogId, theme, sendDataModel: body.sendDataModel === true } })
    if (body.components !== undefined) emitComponents()
    if (body.dataModel !== undefined) emitData('/', body.dataModel)
  } else if (kind === 'updateComponents') {
    emitComponents()
    for (const { path, value } of seeds) emitData(path as string, value, true)
  } else if (kind === 'updateDataModel') {
    // A path that is there but is no string must not be read as the whole model.
    const path = (body.path ?? undefined) === undefined ? '/' : text('path', true)
    if (isV1(version) && body.value === undefined)
      return report('missing_field', field('value'), 'updateDataModel needs a value. Send null to delete.')
    // No value means "delete", but not if the data is there under another name.
    const wanted = translated ? 'contents' : 'value'
    const isStray = (key: string) => key !== 'surfaceId' && key !== 'path' && payload[key] !== undefined
    const stray = payload[wanted] === undefined ? Object.keys(payload).find(isStray) : undefined
    if (stray !== undefined)
      return report(
        'missing_field',
        field(wanted),
        `${given} takes its data as "${wanted}", not ${quote(stray)}.`,
      )
    if (translated && isObject(payload.contents) && Object.keys(payload.contents).length > 0)
      return report('type_mismatch', field(wanted), 'contents must be a list of { key, value… } entries.')
    if (path !== undefined) emitData(path, isV1(version) ? (body.value ?? undefined) : body.value)
  } else emit({ type: 'delete' })
}

/**
 * Reads messages of every version into operations. A bad message costs only itself. `strict` also reports
 * what a renderer can do without, such as a missing version.
 */
export function readOperations(input: unknown, strict = false) {
  const operations: Operation[] = []
  const issues: MessageIssue[] = []
  listMessages(input).forEach((message, index) =>
    readMessage(message, `messages[${index}]`, strict, operations, issues),
  )
  return { operations, issues }
}
