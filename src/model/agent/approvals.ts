import { hmac } from '@noble/hashes/hmac.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import { createId } from '../../protocol/id.js'
import { parseArguments } from '../../protocol/tool.js'
import type { Interrupt } from '../../protocol/types.js'
import { expect, isCount } from '../settings.js'
import type { ApprovalOptions, Claim } from './types.js'

export interface Call {
  id: string
  name: string
  arguments: string
}

/** A claim outlasts its approval by this much, in case the clocks of two processes differ. */
const CLOCK_SLACK_MS = 5 * 60_000

// A client returns nothing of an interrupt but its id, so that holds the expiry, a nonce, the signature and the call.
const TOKEN = /^approval\.(\d{1,16})\.([\da-f-]{36})\.([\da-f]{64})\.([^]*)$/

/** The call that an interrupt's id claims to be about. */
export const callIdIn = (interruptId: string): string | undefined => TOKEN.exec(interruptId)?.[4]

function memoryClaim(): Claim {
  const claimedUntil = new Map<string, number>()
  return (id, ttlMs) => {
    const now = Date.now()
    for (const [old, until] of claimedUntil) {
      if (until > now) break
      claimedUntil.delete(old)
    }
    if (claimedUntil.has(id)) return false
    claimedUntil.set(id, now + ttlMs)
    return true
  }
}

/** Takes as long wherever two signatures differ. */
function isSame(a: string, b: string): boolean {
  let difference = a.length ^ b.length
  for (let at = 0; at < a.length; at++) difference |= a.charCodeAt(at) ^ b.charCodeAt(at)
  return difference === 0
}

export type Approvals = ReturnType<typeof createApprovals>

export function createApprovals({ secret, claim, ttlMs = 3_600_000 }: ApprovalOptions = {}) {
  expect(secret === undefined || secret.length >= 16, 'approvals.secret must have at least 16 characters.')
  expect(
    secret === undefined || claim,
    'approvals.secret needs approvals.claim, or each process that has the secret would honour an approval once.',
  )
  expect(isCount(ttlMs, 1), 'approvals.ttlMs must be a whole number above 0.')
  const take = claim ?? memoryClaim()
  let key = secret

  // Not `crypto.subtle`, which a page on plain HTTP lacks.
  function sign(threadId: string, call: Call, expiry: number, nonce: string) {
    // Made on first use, since some runtimes give no random values while a module loads.
    key ??= createId() + createId()
    const signed = [
      'tool_approval',
      threadId,
      call.id,
      call.name,
      parseArguments(call.arguments),
      expiry,
      nonce,
    ]
    return bytesToHex(hmac(sha256, utf8ToBytes(key), utf8ToBytes(JSON.stringify(signed))))
  }

  return {
    /** Only for a call that the model has just made. To sign one from the client's history would vouch for it. */
    ask(threadId: string, call: Call): Interrupt {
      const expiry = Date.now() + ttlMs
      const nonce = createId()
      const id = `approval.${expiry}.${nonce}.${sign(threadId, call, expiry, nonce)}.${call.id}`
      return { id, reason: 'tool_approval', toolCallId: call.id, expiresAt: new Date(expiry).toISOString() }
    },

    /** Checks that an interrupt was issued for exactly this call, and uses it up. */
    async redeem(threadId: string, call: Call, interruptId: string): Promise<'valid' | 'invalid' | 'used'> {
      const [, time, nonce = '', signature = ''] = TOKEN.exec(interruptId) ?? []
      const expiry = Number(time)
      const left = expiry - Date.now()
      if (!(left > 0) || !isSame(sign(threadId, call, expiry, nonce), signature)) return 'invalid'
      return (await take(nonce, left + CLOCK_SLACK_MS)) ? 'valid' : 'used'
    },
  }
}
