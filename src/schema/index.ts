export { jsonSchema, type TypeName } from './json-schema.js'
export { openApi, type OpenApiOptions } from './openapi.js'
