/**
 * Maths within a line. Dollars count only where they hug a formula, so that prices, shell variables and the bold
 * text around them, as in `**$5** or **US$**`, are not taken for one. Nor is a number with only words after it, or a link.
 */
export const INLINE_MATH =
  /\\\([^\n]{1,300}?\\\)|\$\$(?!\*)[^\n$`]{1,300}\$\$|\$(?<![\w$]\$)(?![\s*]|\d(?![^\n$]{0,300}?(?:[\\^=]|\w\*\w))[^\n$]{0,300}?\s[*_~[]{0,3}[a-zA-Z\xc0-\uffff]{2}|[^\n$]{0,300}?\]\((?:\w+:|\/))(?:[^\n$`*]|\w\*\*(?=\w)|(?<!\*)\*(?!\*)){1,300}(?<![\s\\])\$(?![\w$])/

/** No address is this long, and marked would read such a word again from each of its marks. */
const NO_ADDRESS = /@(?<=[\w.+\\-]{65}@)/

/** Where a backslash would show: code, the words of an image, and URLs. An escape is passed over whole. */
const VERBATIM =
  /\\[^]|(?<!`)(?<ticks>`+)(?!`)[^]*?[^`]\k<ticks>(?!`)|!\[[^[\]]*|\]\((?:\\.|[^\s)])*|(?::\/\/|www\.)[!-;=?-~]*/

const ANY_LITERAL = /* @__PURE__ */ (() => new RegExp(`${INLINE_MATH.source}|${NO_ADDRESS.source}`))()
const SPANS = /* @__PURE__ */ (() => new RegExp(`(${ANY_LITERAL.source})|${VERBATIM.source}`, 'g'))()

/** Escapes the parts of a paragraph that stay as they were written, so that no mark in them opens or closes. */
export function escapeLiterals(text: string): string {
  if (!ANY_LITERAL.test(text)) return text
  return text.replace(SPANS, (span, literal?: string) => literal?.replace(/[\\*_~`[\]<&@]/g, '\\$&') ?? span)
}
