import { quote } from '../wire/issues.js'
import { A2uiError } from './error.js'
import { MendedText } from './mended-text.js'

export const OPEN_TAG = '<a2ui-json>'
export const CLOSE_TAG = '</a2ui-json>'

export interface ScanSink {
  /** Words outside a block. */
  text?(text: string): void
  /** More of one top-level object, mended. `last` comes with its closing brace. */
  json(text: string, last: boolean): void
  /** The open object will not be finished, because a new block has begun. */
  abandon?(): void
  endBlock?(): void
}

const QUOTES = '"“”'
const STRAIGHT_STOPS = /["\\]|[^ -\uffff]/g
const CURLY_STOPS = /["\\”‘’]|[^ -\uffff]/g

/**
 * Splits a model's text into words and JSON objects, and looks at each character once. It mends what has one
 * reading: code fences, curly quotes, line breaks in strings, commas too many or too few between messages, trailing
 * commas, a brace too many in a list, and braces that are missing at the end of a list or a block.
 */
export class Scanner {
  /** The end of the last piece, which may be the start of a tag or of an escape. */
  private carry = ''
  private readonly closers: string[] = []
  private readonly mended = new MendedText()
  private string: 'straight' | 'curly' | undefined
  /** Curly delimiters mean that the object went through a typographic filter, and so did its apostrophes. */
  private typeset = false
  private heldComma = false
  /** Whether the last token was a `]` that stood for a `}` too. If a key follows, it may as well be one too many. */
  private guessed = false
  private inList = false
  private blockIsEmpty = true
  /** What a block has between its objects, other than punctuation. */
  private stray = ''
  private wasCut = false
  private inBlock: boolean

  /** `bare` text is JSON from its start, with no tags. */
  constructor(
    private readonly sink: ScanSink,
    private readonly bare = false,
  ) {
    this.inBlock = bare
  }

  push(piece: string): void {
    const text = this.carry + piece
    this.carry = ''
    this.mended.begin(text)
    for (let at = 0; at < text.length;) {
      if (!this.inBlock) at = this.readWords(text, at)
      else if (this.string) at = this.readString(text, at)
      else if (text[at] === '<') at = this.readTag(text, at)
      else if (this.closers.length > 0) this.readStructure(text[at]!, at++)
      else this.readBetween(text[at]!, at++)
    }
    this.flush(false)
  }

  end(): void {
    const isCut = this.closers.length > 0 || this.inList
    if (!this.inBlock && this.carry) this.sink.text?.(this.carry)
    else if (this.inBlock && !isCut) this.endBlock()
    this.carry = ''
    if (isCut || this.wasCut) throw new A2uiError('parse', 'The A2UI JSON was cut off before its end.')
  }

  private flush(last: boolean): void {
    const mended = this.mended.take()
    if (mended) this.sink.json(mended, last)
  }

  private readWords(text: string, from: number): number {
    const tag = text.indexOf(OPEN_TAG, from)
    let end = tag < 0 ? text.lastIndexOf('<') : tag
    if (tag < 0 && (end < from || !OPEN_TAG.startsWith(text.slice(end)))) end = text.length
    if (end > from) this.sink.text?.(text.slice(from, end))
    return end < text.length ? this.readTag(text, end) : end
  }

  private readTag(text: string, at: number): number {
    const head = text.slice(at, at + CLOSE_TAG.length)
    if (head === CLOSE_TAG) {
      while (this.closers.length > 0) this.close(at)
      this.endBlock()
      return at + CLOSE_TAG.length
    }
    if (head.startsWith(OPEN_TAG)) {
      if (this.closers.splice(0).length > 0) {
        this.wasCut = true
        this.mended.take()
        this.sink.abandon?.()
      }
      this.inBlock = this.blockIsEmpty = true
      return at + OPEN_TAG.length
    }
    if (!OPEN_TAG.startsWith(head) && !CLOSE_TAG.startsWith(head))
      throw new A2uiError('parse', 'The A2UI JSON does not parse: it has a "<" outside a string.')
    this.carry = head
    return text.length
  }

  private endBlock(): void {
    this.refuseStray()
    if (this.blockIsEmpty) throw new A2uiError('parse', 'The A2UI block is empty.')
    this.inBlock = this.bare
    this.inList = false
    this.sink.endBlock?.()
  }

  private refuseStray(): void {
    const stray = this.stray.replace(/`+(jsonl?)?/gi, '')
    this.stray = ''
    if (stray) throw new A2uiError('parse', `The A2UI JSON does not parse: ${quote(stray)} is not an object.`)
  }

  private readBetween(char: string, at: number): void {
    if (char === '{') {
      this.refuseStray()
      this.blockIsEmpty = this.typeset = this.heldComma = false
      this.readStructure(char, at)
    } else if (char === '[' || char === ']') {
      this.blockIsEmpty = false
      this.inList = char === '['
    } else if (!/[\s,]/.test(char)) this.stray += char
  }

  private readStructure(char: string, at: number): void {
    const { closers } = this
    // One space stays, so that `1 2` is still a fault and not `12`.
    if (char <= ' ') this.mended.put(' ', at)
    else if (char === ',') this.heldComma = true
    else if (char === '}') {
      if (closers.at(-1) === char) this.close(at)
    } else if (char === ']') {
      const guessed = closers.at(-1) !== char
      while (closers.length > 0 && this.close(at) !== char);
      this.guessed = guessed && closers.length > 0
      if (closers.length === 0) this.inList = false
    } else {
      if (this.guessed && QUOTES.includes(char))
        throw new A2uiError('parse', 'The A2UI JSON does not parse: a "]" closes an object.')
      this.guessed = false
      if (this.heldComma) this.mended.put(',', at - 1)
      this.heldComma = false
      if (char === '{' || char === '[') closers.push(char === '{' ? '}' : ']')
      if (QUOTES.includes(char)) this.string = char === '"' ? 'straight' : 'curly'
      this.typeset ||= this.string === 'curly'
      this.mended.put(this.string ? '"' : char, at)
    }
  }

  private close(at: number): string {
    const closer = this.closers.pop()!
    this.heldComma = this.guessed = false
    this.mended.put(closer, at)
    if (this.closers.length === 0) this.flush(true)
    return closer
  }

  private readString(text: string, from: number): number {
    const stops = this.typeset ? CURLY_STOPS : STRAIGHT_STOPS
    stops.lastIndex = from
    const at = stops.test(text) ? stops.lastIndex - 1 : text.length
    this.mended.copy(from, at)
    const char = text[at]
    if (char === undefined) return at
    if (char === '\\') {
      if (at + 1 === text.length) this.carry = char
      else this.mended.copy(at, at + 2)
      return at + 2
    }
    if (char === '"' || (char === '”' && this.string === 'curly')) {
      this.string = undefined
      this.mended.put('"', at)
    } else this.mended.add(char === '‘' || char === '’' ? "'" : JSON.stringify(char).slice(1, -1))
    return at + 1
  }
}
