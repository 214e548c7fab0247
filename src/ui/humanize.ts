/** `send_email` and `sendEmail` both give "Send email". */
export function humanize(name: string): string {
  const words = name
    .replace(
      /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
      (_, last: string, first: string) => `${last} ${first.toLowerCase()}`,
    )
    .replace(/_+/g, ' ')
    .trim()
  return words.charAt(0).toUpperCase() + words.slice(1)
}
