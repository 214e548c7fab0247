import { isObject, parseJson, type JsonObject } from '../json/value.js'

/** What an endpoint needs back on later turns. It travels in the `encryptedValue` of a message or a call. */
export interface Replay {
  /** Of an Anthropic thinking block. */
  signature?: string
  /** The data of an Anthropic redacted block. */
  redacted?: string
  /** The text of reasoning that is not shown. */
  text?: string
  /** The call that this reasoning followed within one reply, since a client puts that call's result between them. */
  after?: string
  /** OpenRouter's `reasoning_details`. */
  details?: JsonObject[]
  /** Gemini's `extra_content`. */
  extra?: unknown
}

export const packReplay = (origin: string, replay: Replay): string => JSON.stringify({ origin, ...replay })

/** Gives nothing for another issuer's value, which this endpoint would refuse. A client may have altered the rest. */
export function unpackReplay(origin: string, value: string | undefined): { [Key in keyof Replay]?: unknown } {
  const replay = value ? parseJson(value) : undefined
  return isObject(replay) && replay.origin === origin ? replay : {}
}
