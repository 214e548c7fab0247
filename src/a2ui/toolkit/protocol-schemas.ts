import type { JsonSchema } from '../../json/schema.js'
import type { JsonObject } from '../../json/value.js'
import { isV1, type Version } from '../wire/messages.js'

// The messages and common types that a model may write, in far fewer tokens than the specification's own files.

const text = { type: 'string' }
const local = (name: string) => ({ $ref: `#/$defs/${name}` })
const listOf = (items: JsonObject) => ({ type: 'array', items })

/** An object whose `required` members must be there, and which has no others than those and `optional`. */
const record = (required: JsonObject, optional: JsonObject = {}) => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
})

export function messagesSchema(version: Version): JsonSchema {
  const message = (kind: string, required: JsonObject, optional?: JsonObject) =>
    record({ version: { const: version }, [kind]: record({ surfaceId: text, ...required }, optional) })
  const components = { ...listOf({ $ref: 'catalog.json#/$defs/anyComponent' }), minItems: 1 }
  const settings = {
    sendDataModel: { type: 'boolean' },
    ...(!isV1(version) && { theme: { type: 'object' } }),
  }
  const $defs = {
    CreateSurfaceMessage: message('createSurface', { catalogId: text }, settings),
    UpdateComponentsMessage: message('updateComponents', { components }),
    UpdateDataModelMessage: message('updateDataModel', isV1(version) ? { value: {} } : {}, {
      path: text,
      value: {},
    }),
    DeleteSurfaceMessage: message('deleteSurface', {}),
  }
  return { oneOf: Object.keys($defs).map(local), $defs }
}

export function commonTypesSchema(version: Version): JsonSchema {
  const mark = isV1(version) ? '@' : ''
  const dynamic = (literal: JsonObject) => ({ anyOf: [literal, local('DataBinding'), local('FunctionCall')] })
  const accessibility = record({}, { label: local('DynamicString'), description: local('DynamicString') })
  const event = record(
    { name: text },
    { context: { type: 'object', additionalProperties: local('DynamicValue') } },
  )
  const check = record({ condition: local('DynamicBoolean'), message: text })
  return {
    $defs: {
      ComponentId: text,
      Child: text,
      ChildList: {
        oneOf: [listOf(local('ComponentId')), record({ componentId: local('ComponentId'), path: text })],
      },
      ComponentCommon: {
        properties: { id: text, [`${mark}accessibility`]: accessibility },
        required: ['id'],
      },
      Checkable: { properties: { [`${mark}checks`]: listOf(check) } },
      DataBinding: record({ [`${mark}path`]: text }),
      FunctionCall: { $ref: 'catalog.json#/$defs/anyFunction' },
      DynamicString: dynamic(text),
      DynamicNumber: dynamic({ type: 'number' }),
      DynamicBoolean: dynamic({ type: 'boolean' }),
      DynamicStringList: dynamic(listOf(text)),
      DynamicValue: dynamic({ type: ['string', 'number', 'boolean', 'array'] }),
      Action: { oneOf: [record({ event }), record({ functionCall: local('FunctionCall') })] },
    },
  }
}
