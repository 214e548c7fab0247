import { isV1, type Version } from '../wire/messages.js'
import type { Props } from './catalog.js'

const inV09 = /* @__PURE__ */ new WeakMap<Props, Props>()
const inV1 = /* @__PURE__ */ new WeakMap<Props, Props>()

/** The props exactly as one version has them. It is remembered, since a validator asks for each component. */
export function propsIn(props: Props, version: Version): Props {
  const known = isV1(version) ? inV1 : inV09
  if (!known.has(props)) known.set(props, adapt(props, isV1(version) ? '1.0' : 'v0.9'))
  return known.get(props)!
}

const adapt = (props: Props, version: 'v0.9' | '1.0'): Props =>
  Object.fromEntries(
    Object.entries(props).flatMap(([name, prop]) => {
      const change = prop.versions?.[version]
      return change === false ? [] : [[name, { ...prop, ...change }]]
    }),
  )
