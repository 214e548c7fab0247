import { isStartOfJson } from '../json/partial.js'
import { isObject, member, parseJson, type JsonObject } from '../json/value.js'
import { quote, type Diagnostic } from '../protocol/diagnostics.js'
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
/** Anywhere, so that a stray line above a recording is named, and not taken for another format. */
const LOOKS_LIKE_RECORDING = /^\{.*"recording"\s*:|\n\{"recording"\s*:/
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
  if (typeof recording === 'number' && recording > RECORDING_VERSION)
    throw new Error(`Line ${number} starts a recording of version ${recording}. Update Runwire to read it.`)
  if (recording !== RECORDING_VERSION)
    throw new Error(`Line ${number} has "recording": ${quote(recording)}, where the number 1 belongs.`)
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
    if (line === undefined && index === rows.length - 1 && isStartOfJson(row.trim())) {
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

  // The decoder silently leaves out what it cannot read of a last frame that has no blank line after it.
  const begun = body.slice(body.lastIndexOf('\n\n') + 1).match(/^(data:|d$|da$|dat$|data$)/gm) ?? []
  const last = member(lines[whole], 'event')
  const isCut = Array.isArray(last) ? begun.length > last.length : begun.length > 0 && last === undefined
  return { runs: [{ lines }], cut: isCut ? cutAt(lastLine) : undefined }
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
  if (LOOKS_LIKE_RECORDING.test(body)) return readJsonLines(text)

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
