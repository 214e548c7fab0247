import { Slips, quote } from '../protocol/diagnostics.js'
import { enforce } from '../protocol/enforce.js'
import { messageOf } from '../protocol/error.js'
import { runInput } from '../protocol/message-shapes.js'
import type { RunAgentInput } from '../protocol/types.js'
import { MAX_FRAME_BYTES } from '../sse/decoder.js'
import { mediaTypeOf } from '../transport/response.js'
import { concatBytes } from './bytes.js'
import { createWarner } from './errors.js'
import { Refusal } from './refusal.js'
import type { RunOptions } from './types.js'

export interface RequestLimits {
  /** The size of the largest request. The default is 32 MiB. */
  maxBodyBytes?: number
  /** How deep JSON in a request may nest. The default is 256. */
  maxDepth?: number
}

function checkMediaType({ headers }: Request) {
  const mediaType = mediaTypeOf(headers)
  // Any site's page can post a body with no type, with the user's cookies and no preflight. Pages send `Origin`.
  if (mediaType ? /^application\/([\w.-]+\+)?json$/.test(mediaType) : !headers.has('origin')) return
  throw new Refusal(415, 'UNSUPPORTED_MEDIA_TYPE', 'Send the run input with Content-Type: application/json.')
}

/** The body, or `undefined` as soon as it is known to be over `maxBytes`. */
async function readWithin(request: Request, maxBytes: number): Promise<Uint8Array | undefined> {
  const { headers } = request
  const length = Number(headers.get('content-length'))
  if (length > maxBytes) return undefined
  // HTTP holds a body to its stated length, and hosts read one whole for much less than a stream costs.
  if (length > 0 && !headers.has('content-encoding') && !headers.has('transfer-encoding')) {
    const bytes = new Uint8Array(await request.arrayBuffer())
    return bytes.length > maxBytes ? undefined : bytes
  }
  // Never cancelled, since on Node that destroys the socket before the refusal is out.
  const reader = request.body?.getReader()
  const parts: Uint8Array[] = []
  for (let size = 0; size <= maxBytes;) {
    const part = (await reader?.read())?.value
    if (!part) return concatBytes(parts)
    parts.push(part)
    size += part.length
  }
  return undefined
}

async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  const bytes = await readWithin(request, maxBytes).catch((error: unknown) => {
    const message = `The body cannot be read (${messageOf(error)}). Mount the handler before any body parser.`
    throw new Refusal(400, 'UNREADABLE_BODY', message)
  })
  if (bytes) return bytes
  const message = `The request is over ${maxBytes} bytes. Send less or raise maxBodyBytes.`
  throw new Refusal(413, 'PAYLOAD_TOO_LARGE', message)
}

function parseBody(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (error) {
    const problem = bytes.length === 0 ? 'empty' : `not JSON in UTF-8: ${messageOf(error)}`
    throw new Refusal(400, 'INVALID_JSON', `The body is ${problem}. Send a run input.`)
  }
}

/** The run input of a POST, with unknown fields removed. Throws a `Refusal` for anything else. */
export async function readInput(
  request: Request,
  options: RequestLimits & Pick<RunOptions, 'onWarning'>,
): Promise<RunAgentInput> {
  checkMediaType(request)
  const body = parseBody(await readBytes(request, options.maxBodyBytes ?? MAX_FRAME_BYTES))
  const slips = new Slips(true, createWarner(options))
  slips.eventType = 'The run input'
  let input: RunAgentInput
  try {
    input = enforce(runInput, body, slips, options.maxDepth)
  } catch (error) {
    throw new Refusal(400, 'INVALID_INPUT', messageOf(error))
  }
  // Other unknown parts are only removed, but without this one the agent would answer an earlier message.
  const last = (body as RunAgentInput).messages.at(-1)
  if (last && last.id !== input.messages.at(-1)?.id) {
    throw new Refusal(
      400,
      'INVALID_INPUT',
      `The last message has the unknown role ${quote(last.role)}. Send "user".`,
    )
  }
  if (Number(/^(\d+)\.\d+$/.exec(input.protocolVersion ?? '')?.[1]) > 1) {
    throw new Refusal(400, 'UNSUPPORTED_VERSION', 'This agent speaks AG-UI 1. Send protocolVersion "1.0".')
  }
  return input
}
