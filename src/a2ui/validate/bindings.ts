import { valueAt } from '../../json/pointer.js'
import { isContainer } from '../../json/value.js'
import { Binding, ROOT_SCOPE, type Scope } from '../model/expression.js'
import { quote, type Report } from '../wire/issues.js'
import type { Components } from './children.js'

/** How many items of a template are looked at for a relative path. */
const SAMPLE = 50

/** Some of the scopes that a template makes in `scopes`. */
function sampleItems(template: Binding, scopes: Scope[], data: unknown): Scope[] {
  const items = (scope: Scope) => {
    const keys = template.keysIn(scope)
    const list = valueAt(data, keys)
    return (isContainer(list) ? Object.keys(list) : [])
      .slice(0, SAMPLE)
      .map((key) => ({ keys: [...keys, key] }))
  }
  return scopes.flatMap(items).slice(0, SAMPLE)
}

/** Each component that the root reaches, with some of the scopes in which it is drawn. */
export function reach(components: Components, root: string, data: unknown): Map<string, Scope[]> {
  const reached = new Map(components.has(root) ? [[root, [ROOT_SCOPE]]] : [])
  reached.forEach((scopes, id) => {
    for (const { ids, template } of components.get(id)!.links)
      for (const child of ids)
        if (!reached.has(child) && components.has(child))
          reached.set(child, template ? sampleItems(template, scopes, data) : scopes)
  })
  return reached
}

/** Reports bindings that read nothing in any of their scopes. */
export function checkBindings(
  components: Components,
  reached: Map<string, Scope[]>,
  data: unknown,
  report: Report,
) {
  // An input makes its own path, and the objects on the way to it.
  const entered = new Set<string>()
  for (const [id, scopes] of reached) {
    const { definition, props } = components.get(id)!
    if (!definition?.checkable || !(props.value instanceof Binding)) continue
    for (const scope of scopes)
      props.value.keysIn(scope).forEach((_, at, keys) => entered.add(JSON.stringify(keys.slice(0, at + 1))))
  }
  const exists = (keys: readonly string[]) =>
    valueAt(data, keys) !== undefined || entered.has(JSON.stringify(keys))
  for (const [id, scopes] of reached) {
    for (const [binding, at] of scopes.length > 0 ? components.get(id)!.bindings : []) {
      if (scopes.some((scope) => exists(binding.keysIn(scope)))) continue
      const hint =
        scopes[0] === ROOT_SCOPE ? '' : ' In a template, "name" reads the item and "/name" the root.'
      report(
        'unresolved_binding',
        at,
        `Component ${quote(id)}: the data has no ${quote(binding.path)}.${hint}`,
      )
    }
  }
}
