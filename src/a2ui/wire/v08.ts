import { listOf, mapValues } from '../../json/collections.js'
import { isObject, member, type JsonObject } from '../../json/value.js'

export const V08_KINDS = ['beginRendering', 'surfaceUpdate', 'dataModelUpdate']

/** A binding that came with a first value. */
export interface Seed {
  path: string
  value: unknown
}

const RENAMED: JsonObject = {
  usageHint: 'variant',
  textFieldType: 'variant',
  distribution: 'justify',
  alignment: 'align',
  altText: 'description',
  tabItems: 'tabs',
  entryPointChild: 'trigger',
  contentChild: 'content',
  minValue: 'min',
  maxValue: 'max',
  selections: 'value',
}

const objectsIn = (value: unknown): JsonObject[] => listOf(value).filter(isObject)

const keyOf = ({ key }: JsonObject) => (typeof key === 'string' ? key : JSON.stringify(key ?? null))

/** The value that a list of `{ key, value… }` entries describes. The lone key `.` stands for the path itself. */
function readContents(contents: unknown): unknown {
  const entries = objectsIn(contents).map((entry): [string, unknown] => [
    keyOf(entry),
    entry.valueMap
      ? readContents(entry.valueMap)
      : (entry.valueString ?? entry.valueNumber ?? entry.valueBoolean),
  ])
  return entries.length === 1 && entries[0]![0] === '.' ? entries[0]![1] : Object.fromEntries(entries)
}

function translateValue(value: unknown, seeds: Seed[]): unknown {
  if (Array.isArray(value)) return value.map((item) => translateValue(item, seeds))
  if (!isObject(value)) return value
  if (value.explicitList) return value.explicitList
  const { template, path } = value
  if (isObject(template)) return { componentId: template.componentId, path: template.dataBinding }
  const literal = value.literalString ?? value.literalNumber ?? value.literalBoolean ?? value.literalArray
  if (typeof path !== 'string') return literal ?? mapValues(value, (item) => translateValue(item, seeds))
  if (literal !== undefined) seeds.push({ path, value: literal })
  return { path }
}

function translateComponent(entry: unknown, seeds: Seed[]): unknown {
  if (!isObject(entry) || !isObject(entry.component)) return entry
  const [type, given] = Object.entries(entry.component)[0] ?? []
  const props: JsonObject = Object.fromEntries(
    Object.entries(isObject(given) ? given : {}).map(([name, value]) => [
      member(RENAMED, name) ?? name,
      translateValue(value, seeds),
    ]),
  )
  const take = (name: string) => {
    const value = props[name]
    delete props[name]
    return value
  }
  let component = type
  if (isObject(props.action)) {
    const context = Object.fromEntries(
      objectsIn(props.action.context).map((each) => [keyOf(each), each.value]),
    )
    props.action = { event: { name: props.action.name, context } }
  }
  if (props.fit === 'scale-down') props.fit = 'scaleDown'
  if (type === 'Button' && take('primary')) props.variant = 'primary'
  if (type === 'Slider') props.max ??= 100
  if (type === 'TextField') props.value = take('text')
  if (type === 'TextField' && props.variant === 'date') {
    component = 'DateTimeInput'
    props.value ??= ''
    take('variant')
    take('validationRegexp')
  }
  if (type === 'MultipleChoice') {
    const max = take('maxAllowedSelections')
    component = 'ChoicePicker'
    props.displayStyle = take('variant')
    props.variant = max === 1 ? 'mutuallyExclusive' : 'multipleSelection'
    if (typeof max === 'number' && max > 1) {
      const condition = { call: 'length', args: { value: props.value, max } }
      props.checks = [{ condition, message: `Choose at most ${max}.` }]
    }
  }
  return { ...props, id: entry.id, weight: entry.weight, component }
}

/** A v0.8 payload as its v0.9 kind and payload. It adds to `seeds`. */
export function translateV08(
  kind: string,
  body: JsonObject,
  seeds: Seed[],
): [kind: string, body: JsonObject] {
  if (kind === 'beginRendering') return ['createSurface', { ...body, theme: body.styles }]
  if (kind === 'dataModelUpdate') return ['updateDataModel', { ...body, value: readContents(body.contents) }]
  if (kind !== 'surfaceUpdate') return [kind, body]
  const { components } = body
  return [
    'updateComponents',
    { ...body, components: Array.isArray(components) && components.map((c) => translateComponent(c, seeds)) },
  ]
}
