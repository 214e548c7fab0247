import { isObject, member, parseJson, type JsonObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { SSE, decodeResponse } from '../transport/response.js'
import { finding } from './findings.js'
import { RECORDING_VERSION, type RecordedLine, type RecordedRun } from './recording-format.js'

export interface Capture {
  runs: RecordedRun[]
  /** Set if the last line was cut, and so left out. */
  cut?: Diagnostic
}

/** What `curl -i` puts before a body, once for each redirect or interim response. */
const HTTP_HEAD = /^HTTP\/[\d.]+ (\d{3}).*\n((?:.+\n)*)\s*/
const LOOKS_LIKE_SSE = /^(data|event|id|retry)?:|\ndata: ?\{/

const cutAt = (line: number) =>
  finding('cut-capture', 'warning', `Line ${line}, the last, is cut short; left out.`)

const isDiagnostic = (value: unknown) =>
  typeof member(value, 'code') === 'string' && typeof member(value, 'message') === 'string'

function isRecordedLine(line: JsonObject): line is JsonObject & RecordedLine {
  if (typeof line.at !== 'number') return false
  if ('event' in line) return true
  if ('diagnostic' in line) return isDiagnostic(line.diagnostic)
  return line.end === 'failed' ? isDiagnostic(line.error) : line.end === 'closed' || line.end === 'stopped'
}

function readRun({ recording, input, partial }: JsonObject, number: number): RecordedRun {
  if (recording !== RECORDING_VERSION) {
    const version = JSON.stringify(recording)
    throw new Error(`Line ${number} starts a recording of version ${version}. Update Runwire to read it.`)
  }
  const messages = member(input, 'messages')
  if (input !== undefined && !(Array.isArray(messages) && messages.every(isObject)))
    throw new Error(`Line ${number} of the recording has an input with no list of messages.`)
  return { input: input as RecordedRun['input'], partial: partial === true, lines: [] }
}

function readJsonLines(text: string): Capture {
  const runs: RecordedRun[] = []
  const rows = text.trimEnd().split('\n')
  for (const [index, row] of rows.entries()) {
    if (!row.trim()) continue
    const line = parseJson(row.trim())
    const run = runs.at(-1)
    if (line === undefined && index === rows.length - 1) {
      if (run) return { runs, cut: cutAt(rows.length) }
      throw new Error('The recording is cut short in its first line, so it holds no run.')
    }
    if (isObject(line) && 'recording' in line) runs.push(readRun(line, index + 1))
    else if (run && isObject(line) && isRecordedLine(line)) run.lines.push(line)
    else {
      const problem = line === undefined ? 'is not JSON' : 'is not a run, or a timed event or ending'
      throw new Error(`Line ${index + 1} of the recording ${problem}.`)
    }
  }
  return { runs }
}

function readSse(body: string, contentType: string, lastLine: number): Capture {
  const lines: RecordedLine[] = []
  // Through the transport's own decoder, so that a capture reads as the response did.
  const decoder = decodeResponse(
    new Response(null, { headers: { 'content-type': contentType } }),
    (event) => lines.push({ at: 0, event }),
    {},
    (notice) => notice.type === 'diagnostic' && lines.push({ at: 0, diagnostic: notice.diagnostic }),
  )
  decoder.push(new TextEncoder().encode(body))
  const whole = lines.length
  decoder.end()

  const runs = [{ lines }]
  const lastFrame = body.slice(body.lastIndexOf('\n\n') + 1)
  const unread = lines.length > whole ? [] : (lastFrame.match(/^(data:.*|d|da|dat|data)$/gm) ?? [])
  if (unread.length > 1 && isObject(parseJson(unread[0]!.slice('data:'.length)))) {
    const problem = `The last ${unread.length} events have no blank lines between them, so no client reads them.`
    lines.push({ at: 0, diagnostic: finding('unframed', 'fatal', problem) })
    return { runs }
  }
  return unread.length > 0 ? { runs, cut: cutAt(lastLine) } : { runs }
}

/**
 * Reads a recording, or an SSE response as `curl` saves it, with or without its headers.
 * Throws, naming the cause, for anything else.
 */
export function readCapture(capture: string): Capture {
  // A file may have been through an editor, and a line that looks blank has to end a frame.
  const text = capture.replace(/\r\n?/g, '\n').replace(/\n[ \t]+(?=\n|$)/g, '\n')
  // This takes a byte-order mark too.
  let body = text.trimStart()
  if (!body) throw new Error('The capture is empty.')
  if (/^\{.*"recording"\s*:/.test(body)) return readJsonLines(text)

  let status = 200
  let contentType = SSE
  for (let head; (head = HTTP_HEAD.exec(body)); body = body.slice(head[0].length)) {
    status = Number(head[1])
    contentType = /^content-type: *([ -~]*)/im.exec(head[2]!)?.[1] ?? ''
  }
  if (status >= 300) throw new Error(`The capture holds an HTTP ${status} response, not an event stream.`)
  const start = LOOKS_LIKE_SSE.exec(body)
  if (start) return readSse(body.slice(start.index), contentType, text.trimEnd().split('\n').length)
  throw new Error(
    'This is neither a recording (JSON Lines that start with {"recording":1) nor an SSE capture (lines that start with "data:"), in UTF-8.',
  )
}
