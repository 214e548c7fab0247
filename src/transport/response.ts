import { isObject, parseJson } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import type { Link } from '../protocol/transport.js'
import { MAX_FRAME_BYTES, createSseDecoder, type Decoder } from '../sse/decoder.js'
import { createExcerpt } from '../sse/exchange.js'

export const SSE = 'text/event-stream'

/** A wire format besides SSE, such as the one in `runwire/protobuf`. */
export interface Codec {
  mediaType: string
  createDecoder(emit: (event: unknown) => void, maxFrameBytes: number): Decoder
}

export const mediaTypeOf = (headers: Headers): string =>
  (headers.get('content-type') ?? '').split(';')[0]!.trim().toLowerCase()

export function httpError(response: Response, body: string): AgentError {
  const { status, ok } = response
  const what = ok ? `answered ${status} with no event stream` : `answered ${status}`
  return new AgentError('http', `The agent ${what}: ${body.trim().slice(0, 300) || '(empty body)'}`, {
    status,
    body,
  })
}

/** Reads AG-UI events from SSE. A frame that is not JSON is passed on as text, for intake to judge. */
const createEventDecoder = (emit: (event: unknown) => void, maxFrameBytes?: number): Decoder =>
  createSseDecoder(({ data }, unterminated) => {
    const event = parseJson(data)
    if (event !== undefined) return emit(event)
    // With no blank lines between them, events arrive as the lines of one frame.
    const lines = data.split('\n').map(parseJson)
    if (unterminated && lines.at(-1) === undefined) lines.pop()
    if (data.includes('\n') && lines.length > 0 && lines.every(isObject)) emit(lines)
    else if (!unterminated && data.trim()) emit(data)
  }, maxFrameBytes)

/** Picks the decoder for a 2xx response, and refuses one that turns out to be a page or to be empty. */
export function decodeResponse(
  response: Response,
  emit: (event: unknown) => void,
  { codec, maxFrameBytes = MAX_FRAME_BYTES }: { codec?: Codec; maxFrameBytes?: number },
  report: Link['report'],
): Decoder {
  const mediaType = mediaTypeOf(response.headers)
  if (mediaType === codec?.mediaType) return codec.createDecoder(emit, maxFrameBytes)

  const decoder = createEventDecoder(emit, maxFrameBytes)
  const head = createExcerpt()
  let isStream = false

  // Backends forget the header, and gateways put a page under it, so the body decides.
  function sniff(whole: boolean) {
    const text = head.text()
    const startsLikeSse =
      mediaType === SSE ? /^\s*[^\s<{[]/.test(text) : /^\s*(data|event|id|retry)?:/.test(text)
    if (!startsLikeSse) {
      if (whole) throw httpError(response, text)
      return
    }
    isStream = true
    if (mediaType === SSE) return
    const fix = `Send Content-Type: ${SSE}.`
    const message = `The response is "${mediaType}", but holds events; read as SSE. ${fix}`
    report({ type: 'diagnostic', diagnostic: { code: 'content-type', level: 'warning', message, fix } })
  }

  return {
    push(bytes) {
      if (!isStream) sniff(head.add(bytes))
      decoder.push(bytes)
    },
    end() {
      if (!isStream) sniff(true)
      decoder.end()
    },
  }
}
