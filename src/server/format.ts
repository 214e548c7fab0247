import type { AgentEvent } from '../protocol/types.js'
import { SSE } from '../transport/response.js'
import { concatBytes } from './bytes.js'
import { Refusal } from './refusal.js'

/** The server's side of a wire format besides SSE, such as the one in `runwire/protobuf`. */
export interface ServerCodec {
  mediaType: string
  /** One frame. */
  encode(event: AgentEvent): Uint8Array
  /** A frame that keeps a silent connection open, and that clients pass over. */
  heartbeat(): Uint8Array
}

/** How one response is written. */
export interface Format<Frame extends { length: number } = { length: number }> {
  mediaType: string
  frame(this: void, event: AgentEvent): Frame
  /** The frame of an event from a run log, which holds JSON text and counts from 1. */
  loggedFrame(json: string, number: number): Frame
  join(frames: Frame[]): Uint8Array
  heartbeat(): Uint8Array
}

const utf8 = /* @__PURE__ */ new TextEncoder()

const sse: Format<string> = {
  mediaType: SSE,
  frame: (event) => `data: ${JSON.stringify(event)}\n\n`,
  loggedFrame: (json, number) => `id: ${number}\ndata: ${json}\n\n`,
  join: (frames) => utf8.encode(frames.join('')),
  heartbeat: () => utf8.encode(': keep-alive\n\n'),
}

const binary = (codec: ServerCodec): Format<Uint8Array> => ({
  mediaType: codec.mediaType,
  frame: (event) => codec.encode(event),
  loggedFrame: (json) => codec.encode(JSON.parse(json) as AgentEvent),
  join: concatBytes,
  heartbeat: () => codec.heartbeat(),
})

/** The quality of each range in an `Accept` header. Libraries rank types, but cannot say that two are tied. */
function readQualities(accept: string): Map<string, number> {
  const qualities = new Map<string, number>()
  for (const entry of accept.toLowerCase().split(',')) {
    const quality = /;\s*q\s*=\s*(\d*\.?\d+)/.exec(entry)?.[1]
    qualities.set(entry.split(';')[0]!.trim(), Math.min(Number(quality ?? 1), 1))
  }
  return qualities
}

/** Picks the response's format: the codec only if the client names it and prefers it, or else SSE. */
export function negotiate({ headers }: Request, codec: ServerCodec | undefined): Format {
  const qualities = readQualities(headers.get('accept') || '*/*')
  const ofSse = qualities.get(SSE) ?? qualities.get('text/*') ?? qualities.get('*/*') ?? 0
  if (codec && (qualities.get(codec.mediaType) ?? 0) > ofSse) return binary(codec)
  if (ofSse > 0) return sse
  const offered = codec ? `${SSE} or ${codec.mediaType}` : SSE
  throw new Refusal(406, 'NOT_ACCEPTABLE', `This agent answers in ${offered}. Send that in Accept.`)
}
