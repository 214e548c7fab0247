import { isContainer, parseJson, type JsonObject } from '../../json/value.js'
import { asCount, asObject, asText } from '../dialect.js'
import type { OpenCall, Reply } from '../reply.js'

interface Draft {
  id: string
  index: number | undefined
  name: string
  /** Set once the name is known. Arguments that come before it wait in `early`. */
  open?: OpenCall
  early: string
  /** The name came again, with no arguments since. */
  restated?: boolean
  extra?: unknown
}

function isWhole({ open }: Draft): boolean {
  const text = open?.call.function.arguments.trimEnd() ?? ''
  return text.endsWith('}') && parseJson(text) !== undefined
}

/**
 * Joins `tool_calls` fragments into calls. Servers leave out the id or the index, give every call the same one, or
 * repeat the id and name on each fragment, so no one field can say where a call begins.
 */
export function createCallJoiner(reply: Reply) {
  const drafts: Draft[] = []
  const latest = new Map<string, Draft>()
  const keyOf = (id: string, index: number | undefined) => `${index ?? ''} ${id}`

  /** The call that a fragment goes on with, if it does not begin one. */
  function find(id: string, index: number | undefined, name: string, args: string): Draft | undefined {
    const draft = latest.get(keyOf(id, index))
    // Only then is it worth parsing what a call has so far.
    const opensObject = args.trimStart().startsWith('{')
    if (!draft) {
      const near =
        latest.get(keyOf('', index)) ?? (id && !name ? latest.get(keyOf(id, undefined)) : undefined)
      // A call cannot begin without a name, so arguments alone belong to the open call, whatever their id or index.
      const open = near ?? drafts.at(-1)
      const fits = open && (!opensObject || ((near || open.index === undefined) && !isWhole(open)))
      if (fits && !name && args) return open
      return near && !name && !near.id ? near : undefined
    }
    if (name && draft.name && name !== draft.name) return undefined
    const again = (name || draft.restated) && opensObject && isWhole(draft)
    return again ? undefined : draft
  }

  function open(draft: Draft) {
    draft.open = reply.startCall(draft.id, draft.name || 'unnamed', draft.index)
    reply.addArguments(draft.open, draft.early)
  }

  function push(fragment: JsonObject) {
    const written = asObject(fragment.function)
    const id = asText(fragment.id)
    const index = asCount(fragment.index)
    const name = asText(written.name)
    const args = isContainer(written.arguments)
      ? JSON.stringify(written.arguments)
      : asText(written.arguments)
    let draft = find(id, index, name, args)
    // Gemini may send a call's signature in a fragment of its own.
    if (!draft && !id && !name && !args) draft = drafts.at(-1)
    else if (!draft) {
      drafts.push((draft = { id, index, name: name || restatedName(id, index), early: '' }))
      for (const key of [keyOf(id, index), keyOf(id, undefined), keyOf('', index), keyOf('', undefined)])
        latest.set(key, draft)
    }
    if (!draft) return
    draft.restated = !args && (draft.restated || Boolean(name && draft.open))
    draft.name ||= name
    draft.extra = fragment.extra_content ?? draft.extra
    if (!draft.open && draft.name) open(draft)
    if (draft.open) reply.addArguments(draft.open, args)
    else draft.early += args
  }

  function restatedName(id: string, index: number | undefined): string {
    const before = latest.get(keyOf(id, index))
    return before?.restated ? before.name : ''
  }

  function flush() {
    for (const draft of drafts) {
      if (!draft.open && draft.early) open(draft)
      if (draft.open && draft.extra !== undefined) reply.attach(draft.open.call, { extra: draft.extra })
    }
  }

  return { push, flush }
}
