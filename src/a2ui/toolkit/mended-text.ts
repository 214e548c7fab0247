/** Text that is mostly a copy of another. A stretch that needs no mending costs one slice, and no string a token. */
export class MendedText {
  private source = ''
  private done = ''
  private from = 0
  private to = 0

  /** Sets the text that positions refer to from now on. */
  begin(source: string): void {
    this.add('')
    this.source = source
  }

  copy(from: number, to: number): void {
    if (from !== this.to) {
      this.add('')
      this.from = from
    }
    this.to = to
  }

  /** Adds `char`, which the source most likely has at `at`. */
  put(char: string, at: number): void {
    if (this.source[at] === char) this.copy(at, at + 1)
    else this.add(char)
  }

  add(text: string): void {
    this.done += this.source.slice(this.from, this.to) + text
    this.from = this.to
  }

  take(): string {
    this.add('')
    const { done } = this
    this.done = ''
    return done
  }
}
