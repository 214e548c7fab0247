import { listOf } from '../../json/collections.js'
import { MAX_DEPTH, isObject, isTooDeep, type JsonObject } from '../../json/value.js'
import { quote, type IssueCode } from './issues.js'
import { KINDS, STAMPS, isV1, messageOf, type Version } from './messages.js'
import type { ComponentSource, MessageIssue, Operation } from './operations.js'
import { pathKeys } from './path.js'
import { V08_KINDS, translateV08, type Seed } from './v08.js'

const ALL_KINDS = /* @__PURE__ */ KINDS.concat(V08_KINDS, 'callRendererFunction', 'agentFunctionResponse')

/** The one key that says what a message is. */
function kindOf(message: JsonObject): string | undefined {
  let kind: string | undefined
  for (const key in message) {
    if (!ALL_KINDS.includes(key)) continue
    if (kind) return undefined
    kind = key
  }
  return kind
}

const findStray = (payload: JsonObject) =>
  Object.keys(payload).find((key) => key !== 'surfaceId' && key !== 'path' && payload[key] !== undefined)

function whyNoMessage(value: unknown): string {
  try {
    if (typeof value === 'string') JSON.parse(value)
    return `A message must be a JSON object, not ${quote(value)}.`
  } catch (error) {
    return `${quote(value)} is not JSON: ${(error as SyntaxError).message}`
  }
}

/** Reads the messages of one batch in turn. */
export class MessageReader {
  readonly operations: Operation[] = []
  readonly issues: MessageIssue[] = []
  // What is known of the message in hand.
  #index = -1
  #version: Version = 'v0.9'
  #surfaceId = ''
  #kind = ''
  readonly #strict: boolean

  constructor(strict: boolean) {
    this.#strict = strict
  }

  read(message: unknown): void {
    this.#index++
    this.#version = 'v0.9'
    this.#surfaceId = ''
    if (isTooDeep(message, MAX_DEPTH))
      return this.#report('max_depth_exceeded', '', `The message nests more than ${MAX_DEPTH} levels deep.`)
    if (!isObject(message)) return this.#report('type_mismatch', '', whyNoMessage(message))
    const kind = kindOf(message)
    if (!kind) return this.#report('invalid_value', '', `A message needs exactly one of ${KINDS.join(', ')}.`)
    const payload = message[(this.#kind = kind)]
    if (!isObject(payload)) return this.#report('type_mismatch', `.${kind}`, `${kind} must be an object.`)
    if (typeof payload.surfaceId === 'string') this.#surfaceId = payload.surfaceId

    const stamp = message.version as Version | undefined
    if (V08_KINDS.includes(kind) || (kind === 'deleteSurface' && stamp === undefined)) {
      this.#version = 'v0.8'
      const seeds: Seed[] = []
      this.#readBody(...translateV08(kind, payload, seeds), payload)
      if (typeof payload.surfaceId === 'string')
        for (const { path, value } of seeds) this.#emitData(path, value, true)
      return
    }
    if (stamp === undefined) {
      if (this.#strict)
        this.#report('missing_field', '.version', 'The message needs a version, such as "v0.9".')
    } else if (STAMPS.includes(stamp)) this.#version = stamp
    else
      return this.#report('invalid_value', '.version', `Version ${quote(stamp)} has no ${kind}. Use "v0.9".`)
    this.#readBody(kind, payload, payload)
  }

  /** `kind` and `body` are in v0.9's terms, and `payload` is as it was sent. */
  #readBody(kind: string, body: JsonObject, payload: JsonObject): void {
    const surfaceId = this.#surfaceId
    const version = this.#version
    const operations = this.operations
    const id = this.#text(body, KINDS.includes(kind) ? 'surfaceId' : 'functionCallId', true)
    if (id === undefined) return
    if (kind === 'updateDataModel') this.#readData(body, payload)
    else if (kind === 'updateComponents') this.#readComponents(body.components)
    else if (kind === 'createSurface') this.#readCreation(body)
    else if (kind === 'deleteSurface') operations.push({ type: 'delete', surfaceId, version })
    else if (kind === 'agentFunctionResponse')
      operations.push({ type: 'response', surfaceId, version, id, value: body.value, error: body.error })
    else
      operations.push({
        type: 'call',
        surfaceId,
        version,
        id,
        call: isObject(body.callFunction) ? body.callFunction : {},
      })
  }

  #readCreation(body: JsonObject): void {
    const surfaceId = this.#surfaceId
    const version = this.#version
    const strict = this.#strict
    const isV08 = version === 'v0.8'
    const settings = {
      catalogId: this.#text(body, 'catalogId', strict && !isV08 && !isV1(version)),
      root: (isV08 ? this.#text(body, 'root', strict) : undefined) ?? 'root',
      theme: isObject(body.theme) ? body.theme : undefined,
      sendDataModel: body.sendDataModel === true,
    }
    this.operations.push({ type: 'create', surfaceId, version, settings })
    if (body.components !== undefined) this.#readComponents(body.components)
    if (body.dataModel !== undefined) this.#emitData('/', body.dataModel)
  }

  #readComponents(given: unknown): void {
    const surfaceId = this.#surfaceId
    const version = this.#version
    const list = listOf(given)
    if (list.length === 0)
      return this.#reportAt(
        'empty_components',
        'components',
        'components must be an array of at least one component.',
      )
    // Of exact size, since a first `push` would make room for 17.
    const components = Array<ComponentSource>(list.length)
    let count = 0
    for (let index = 0; index < list.length; index++) {
      const raw = list[index]
      if (isObject(raw) && typeof raw.id === 'string' && raw.id)
        components[count++] = { id: raw.id, raw, version, index }
      else
        this.#reportAt(
          'missing_id',
          `components[${index}].id`,
          'Each component must be an object with a string id.',
        )
    }
    components.length = count
    this.operations.push({ type: 'components', surfaceId, version, components })
  }

  #readData(body: JsonObject, payload: JsonObject): void {
    const version = this.#version
    const kind = this.#kind
    const { value } = body
    // A path that is there but is no string must not be read as the whole model.
    const path = (body.path ?? undefined) === undefined ? '/' : this.#text(body, 'path', true)
    const wanted = version === 'v0.8' ? 'contents' : 'value'
    const given = payload[wanted]
    if (isV1(version) && value === undefined)
      return this.#reportField('missing_field', wanted, 'updateDataModel needs a value. Send null to delete.')
    // No value means "delete", but not if the data is there under another name.
    const stray = given === undefined ? findStray(payload) : undefined
    if (stray !== undefined)
      return this.#reportField(
        'missing_field',
        wanted,
        `${kind} takes its data as "${wanted}", not ${quote(stray)}.`,
      )
    if (version === 'v0.8' && isObject(given) && Object.keys(given).length > 0)
      return this.#reportField('type_mismatch', wanted, 'contents must be a list of { key, value… } entries.')
    if (path !== undefined) this.#emitData(path, isV1(version) ? (value ?? undefined) : value)
  }

  #emitData(path: string, value: unknown, seed = false): void {
    const surfaceId = this.#surfaceId
    const version = this.#version
    try {
      this.operations.push({ type: 'data', surfaceId, version, keys: pathKeys(path), value, seed })
    } catch (error) {
      this.#reportField('invalid_value', 'path', messageOf(error))
    }
  }

  #text(body: JsonObject, name: string, required: boolean): string | undefined {
    const value = body[name] ?? undefined
    if (typeof value === 'string') return value
    if (value !== undefined)
      this.#reportField('type_mismatch', name, `${name} must be a string, not ${quote(value)}.`)
    else if (required) this.#reportField('missing_field', name, `${this.#kind} needs a ${name}.`)
    return undefined
  }

  #reportField(code: IssueCode, name: string, message: string): void {
    this.#report(code, `.${this.#kind}.${name}`, message)
  }

  #report(code: IssueCode, within: string, message: string): void {
    this.#reportAt(code, `messages[${this.#index}]${within}`, message)
  }

  #reportAt(code: IssueCode, path: string, message: string): void {
    this.issues.push({ code, path, message, surfaceId: this.#surfaceId, version: this.#version })
  }
}
