import type { Catalog } from '../catalog/catalog.js'
import { EXHAUSTED_CODE } from '../thread/detect.js'
import { quote, type Issue } from '../wire/issues.js'
import type { AgentMessage, Messages } from '../wire/messages.js'
import { listMessages, readOperations } from '../wire/operations.js'
import { A2uiError, formatIssues, refuseIssues } from './error.js'
import { withVersion, type WriteVersion } from './operations.js'
import { parsePayload, parseReply } from './parse.js'
import { OPEN_TAG } from './scanner.js'
import { findNewIssues, findUnattached } from './surfaces.js'

export const MAX_ATTEMPTS = 3

export interface Attempt {
  /** From 1. */
  attempt: number
  ok: boolean
  errors: Issue[]
}

export interface RecoveryOptions {
  prompt: string
  /**
   * Asks the model, and gives its reply or its messages. After the first attempt, `prompt` ends with the faults of
   * the one before. An `A2uiError` that it throws counts as a failed attempt; any other error ends the loop.
   */
  generate: (prompt: string, attempt: number) => Messages | Promise<Messages>
  catalogs?: readonly Catalog[]
  /** For a message that names none. */
  version?: WriteVersion
  /** The messages of surfaces that the model may edit. */
  existing?: Messages
  /** The default is 3. */
  maxAttempts?: number
  onAttempt?: (attempt: Attempt) => unknown
  signal?: AbortSignal
}

/** A failure has no `a2ui_operations`, and as a tool result it is drawn as a failed surface. */
export type Recovery =
  | { ok: true; messages: AgentMessage[]; text: string; attempts: Attempt[] }
  | { ok: false; error: string; code: typeof EXHAUSTED_CODE; attempts: Attempt[] }

/** More would only swell the history that a failure is kept in. */
const MAX_ERRORS = 20

export function checkMaxAttempts(maxAttempts: number): void {
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1)
    throw new TypeError(`maxAttempts must be a whole number from 1, not ${maxAttempts}.`)
}

function readReply(reply: Messages): { messages: unknown[]; text: string } {
  if (typeof reply !== 'string') return { messages: listMessages(reply), text: '' }
  const isBare = !reply.includes(OPEN_TAG) && /^\s*[`[{]/.test(reply)
  if (isBare) return { messages: parsePayload(reply).flatMap(listMessages), text: '' }
  const parts = parseReply(reply)
  return {
    messages: parts.flatMap((part) => part.a2ui ?? []),
    text: parts.flatMap((part) => part.text ?? []).join('\n\n'),
  }
}

/** `validate` takes these for edits to a surface that it was not shown, but here every surface is known. */
function findUncreated(messages: unknown[], existing: Messages = []): Issue[] {
  const live = new Set<string>()
  const issues = new Map<string, Issue>()
  const note = (type: string, id: string) =>
    type === 'create' ? live.add(id) : type === 'delete' && live.delete(id)
  for (const { type, surfaceId } of readOperations(existing).operations) {
    live.add(surfaceId)
    note(type, surfaceId)
  }
  for (const { type, surfaceId } of readOperations(messages).operations) {
    const message = `The surface ${quote(surfaceId)} does not exist. Send createSurface before any update to it.`
    if ((type === 'components' || type === 'data') && !live.has(surfaceId))
      issues.set(surfaceId, { code: 'missing_field', path: 'createSurface', message })
    note(type, surfaceId)
  }
  return [...issues.values()]
}

/** Generates, validates, and asks again with the faults, until the A2UI is valid or the attempts are spent. */
export async function generateWithRecovery(options: RecoveryOptions): Promise<Recovery> {
  const { generate, catalogs, existing, version = 'v0.9', maxAttempts = MAX_ATTEMPTS, signal } = options
  checkMaxAttempts(maxAttempts)
  const attempts: Attempt[] = []
  let { prompt } = options
  for (let attempt = 1; attempt <= maxAttempts; attempt++) {
    signal?.throwIfAborted()
    let reply: Messages | undefined
    let valid: { messages: AgentMessage[]; text: string } | undefined
    let errors: Issue[] = []
    try {
      const { messages: given, text } = readReply((reply = await generate(prompt, attempt)))
      if (given.length === 0) throw new A2uiError('invalid', 'The reply has no A2UI messages.')
      const messages = given.map((message) => withVersion(message, version))
      refuseIssues([...findUncreated(messages, existing), ...findNewIssues(messages, existing, catalogs)])
      // Usually a parent was not updated. It is worth another attempt, but not a failure.
      if (attempt < maxAttempts) refuseIssues(findUnattached(messages, existing, catalogs))
      valid = { messages: messages as AgentMessage[], text }
    } catch (error) {
      if (!(error instanceof A2uiError)) throw error
      errors = error.issues.slice(0, MAX_ERRORS)
    }
    attempts.push({ attempt, ok: Boolean(valid), errors })
    await options.onAttempt?.(attempts.at(-1)!)
    if (valid) return { ok: true, ...valid, attempts }
    const sections = [
      options.prompt,
      reply && `## Your Last Attempt:\n${typeof reply === 'string' ? reply : JSON.stringify(reply)}`,
      `## Errors:\nYour last attempt was discarded. Send all of it again, with these mended:\n${formatIssues(errors)}`,
    ]
    prompt = sections.filter((section) => typeof section === 'string' && section).join('\n\n')
  }
  const error = `No valid surface was made in ${maxAttempts} ${maxAttempts === 1 ? 'attempt' : 'attempts'}.`
  return { ok: false, error, code: EXHAUSTED_CODE, attempts }
}
