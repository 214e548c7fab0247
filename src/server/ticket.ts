import { isContainer } from '../json/value.js'
import type { RunAgentInput } from '../protocol/types.js'

/** What a run log keeps about who may read a run, and what it was asked. */
export interface Ticket {
  secret: string
  /** Digests, so that a log holds no more of either than the events do. */
  user: string
  input: string
}

const toBase64Url = (bytes: Uint8Array) =>
  btoa(String.fromCharCode(...bytes)).replace(/[+/=]/g, (sign) => ({ '+': '-', '/': '_' })[sign] ?? '')

async function digest(...values: unknown[]): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(values))
  return toBase64Url(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)))
}

/** Who a user is from one request to the next: its `id`, or else all of it. */
export function defaultUserId(user: unknown): string {
  const id = (isContainer(user) ? (user.id ?? user) : user) as object | string | number | bigint | undefined
  if (typeof id !== 'object') return String(id)
  const text = JSON.stringify(id)
  if (text !== '{}') return text
  throw new TypeError('The user from authorize has no id, so its runs cannot be told apart. Pass userId.')
}

/** The id of a run's log, which a repeated request shares, and a new ticket for it. */
export async function issueTicket(
  userId: string,
  input: RunAgentInput,
): Promise<{ id: string; ticket: Ticket }> {
  const secret = toBase64Url(crypto.getRandomValues(new Uint8Array(24)))
  const [id, user, asked] = await Promise.all([
    digest(userId, input.threadId, input.runId),
    digest(userId),
    digest(input),
  ])
  return { id, ticket: { secret, user, input: asked } }
}

export const toToken = (id: string, { secret }: Ticket): string => `${id}.${secret}`

export function parseToken(token: string): { id: string; secret: string } | undefined {
  const [, id, secret] = /^([\w-]{43})\.([\w-]{32})$/.exec(token) ?? []
  return id && secret ? { id, secret } : undefined
}

/** Compares digests, so that the time taken says nothing of the secret. */
export async function admits(ticket: Ticket, userId: string, secret: string): Promise<boolean> {
  const [held, shown] = await Promise.all([
    digest(ticket.user, ticket.secret),
    digest(userId).then((user) => digest(user, secret)),
  ])
  return held === shown
}
