import { descriptionOf } from '../basic/descriptions.js'
import { returnTypeOf, type Catalog, type Prop, type Props } from '../catalog/catalog.js'
import { propsIn } from '../catalog/versions.js'
import type { Version } from '../wire/messages.js'

const LINKS: Partial<Record<Prop['type'], string>> = { child: 'Id', children: 'Children', action: 'Action' }

function describeType(prop: Prop, version: Version): string {
  if (prop.anyOf) return prop.anyOf.map((shape) => describeType(shape, version)).join(' | ')
  if (prop.enum) return prop.enum.map((value) => JSON.stringify(value)).join('|')
  if (prop.items) return `Array<${describeType(prop.items, version)}>`
  if (prop.props) return `{${describeProps(prop.props, version)}}`
  return LINKS[prop.type] ?? prop.type
}

function describeProps(props: Props, version: Version): string {
  const described = Object.entries(propsIn(props, version)).map(([name, prop]) => {
    const type = describeType(prop, version)
    const isDynamic = !prop.literal && !prop.enum && !/\b(Id|Children|Action)\b/.test(type)
    const note = prop.description ? ` (${prop.description})` : ''
    return `${name}${prop.required ? '' : '?'}: ${type}${isDynamic ? '~' : ''}${note}`
  })
  return described.join(', ')
}

const line = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' ')

/** A catalog in a line for each component and function, which takes far fewer tokens than its schema. */
export function summarizeCatalog(catalog: Catalog, version: Version): string {
  const components = Object.values(catalog.components).map((each) =>
    line(
      `- ${each.name} {${describeProps(each.props, version)}}`,
      descriptionOf(each),
      each.checkable && 'Takes checks.',
      each.allowedParents && `Only inside: ${each.allowedParents.join(', ')}.`,
      each.allowedChildren && `Holds only: ${each.allowedChildren.join(', ')}.`,
    ),
  )
  const functions = Object.values(catalog.functions).map((each) =>
    line(
      `- ${each.name} {${describeProps(each.args, version)}}`,
      `gives ${returnTypeOf(each)}.`,
      descriptionOf(each),
    ),
  )
  const sections = [
    '### Components:\n"?" marks an optional prop, and "~" one that also takes a binding or a call.',
    ...components,
    ...(functions.length > 0 ? ['\n### Functions:', ...functions] : []),
  ]
  return sections.join('\n')
}
