import { readFile } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { messageOf } from '../protocol/error.js'
import { checkCapture, checkEndpoint, type CheckReport } from '../testing/index.js'
import { formatJson, formatReport, printable } from './format.js'

const USAGE = `Usage: runwire check <url or file> [options]

Lists every slip in an AG-UI stream, with its event, rule and fix.

  <url>                       Sends one message to this http(s) endpoint
  <file>                      Reads a recording or an SSE capture; - is standard input

  -H, --header "Name: value"  Adds a request header; may be repeated
  -m, --message <text>        The message to send
      --timeout <seconds>     How long the run may take (default: 120)
      --json                  Prints the report as JSON
  -h, --help

Exits with 0 for no slips, 1 for slips, and 2 if there was nothing to check.
`

const OPTIONS = {
  header: { type: 'string', short: 'H', multiple: true },
  message: { type: 'string', short: 'm' },
  timeout: { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const

export interface CommandResult {
  code: 0 | 1 | 2
  stdout?: string
  stderr?: string
}

// No message here quotes an argument that may be a header, or a piece of one that lost its quotes.
function toHeader(header: string, index: number): [string, string] {
  const [, name, value] = /^([^:]+):\s*(\S.*)$/s.exec(header) ?? []
  if (!name || !value) throw new Error(`Header ${index + 1} is not of the form "Name: value", in quotes.`)
  return [name.trim(), value]
}

async function readSource(path: string): Promise<string> {
  if (path === '-') return text(process.stdin)
  return readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new Error(`Could not read ${path}: ${error.message}`)
    throw new Error(`There is no file ${path}. For an endpoint, start with http:// or https://.`)
  })
}

async function check(
  source: string,
  { header, message, timeout }: { header?: string[]; message?: string; timeout?: string },
): Promise<CheckReport> {
  if (!/^https?:\/\//i.test(source)) {
    if ((header ?? message ?? timeout) !== undefined)
      throw new Error('--header, --message and --timeout need a URL that starts with http:// or https://.')
    return checkCapture(await readSource(source))
  }
  const timeoutMs = timeout === undefined ? undefined : Number(timeout) * 1000
  if (timeoutMs !== undefined && !(timeoutMs > 0)) throw new Error('--timeout takes a number of seconds.')
  return checkEndpoint(source, { headers: header?.map(toHeader), message, timeoutMs })
}

/** Runs `runwire` with these arguments, and gives what to print and to exit with. */
export async function runCommand(args: string[]): Promise<CommandResult> {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    const [command, source, ...extra] = positionals
    if (values.help) return { code: 0, stdout: USAGE }
    if (command !== 'check') return { code: 2, stderr: USAGE }
    if (!source || extra.length > 0)
      throw new Error('Give one URL or file, and put quotes around a header or message. See runwire --help.')
    const report = await check(source, values)
    return { code: report.ok ? 0 : 1, stdout: values.json ? formatJson(report) : formatReport(report) }
  } catch (cause) {
    const error = messageOf(cause)
    if (args.includes('--json')) return { code: 2, stdout: formatJson({ ok: false, error }) }
    return { code: 2, stderr: `runwire: ${printable(error)}\n` }
  }
}
