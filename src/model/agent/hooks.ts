import { isObject } from '../../json/value.js'
import type { HookList } from './types.js'

/** The first decision of `hooks`: a block, or a new value for `key`. */
export async function decide<Event, Decision extends object>(
  hooks: HookList<Event, Decision> | undefined,
  key: keyof Decision & string,
  event: Event,
): Promise<Decision | { block: string } | undefined> {
  for (const hook of typeof hooks === 'function' ? [hooks] : (hooks ?? [])) {
    const decision: unknown = await hook(event)
    if (!isObject(decision)) continue
    // An empty reason, or `true` from plain JavaScript, still means no.
    const { block } = decision
    if (block || block === '') return { block: (typeof block === 'string' && block) || 'It is not allowed.' }
    if (key in decision) return { [key]: decision[key] } as Decision
  }
  return undefined
}
