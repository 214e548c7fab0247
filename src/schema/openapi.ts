import type { JsonObject } from '../json/value.js'
import { PROTOBUF } from '../protobuf/media-type.js'
import { RUN_TOKEN } from '../transport/rejoin.js'
import { SSE } from '../transport/response.js'
import { define } from './json-schema.js'

export interface OpenApiOptions {
  /** Where the handler is mounted, such as `/agents/{id}`. The default is `/`. */
  path?: string
  title?: string
  version?: string
  /** Whether the handler has the protobuf `codec`. */
  protobuf?: boolean
  /** Whether it has `capabilities`. */
  capabilities?: boolean
  /** Whether it has a `runLog`. */
  rejoinable?: boolean
}

const BASE = '#/components/schemas/'

const REFUSALS = {
  400: 'The request is malformed.',
  401: 'The request is not authorised.',
  404: 'This user has no such run.',
  406: 'No offered format is acceptable.',
  409: 'The run id was used for another input.',
  413: 'The body is too large.',
  415: 'The body is not JSON.',
  500: 'The server failed.',
}

const ref = (name: string) => ({ $ref: BASE + name })
const json = (name: string) => ({ 'application/json': { schema: ref(name) } })
const refusals = (...statuses: (keyof typeof REFUSALS)[]) =>
  Object.fromEntries(
    statuses.map((status) => [status, { description: REFUSALS[status], content: json('Refusal') }]),
  )
const header = (description: string) => ({ description, schema: { type: 'string' } })

/** An OpenAPI 3.1 description of an endpoint made by `createHandler`. */
export function openApi(options: OpenApiOptions = {}): JsonObject {
  const { path = '/', title = 'AG-UI agent', version = '1.0.0', protobuf, capabilities, rejoinable } = options
  if (!path.startsWith('/')) throw new TypeError(`The path must begin with "/", as in "/${path}".`)
  // OpenAPI 3.1 cannot describe a stream's items, so the schema is that of one frame's data.
  const events = { [SSE]: { schema: ref('Event') }, ...(protobuf && { [PROTOBUF]: {} }) }
  const token = header("The run's token.")
  const tokenParameter = { name: RUN_TOKEN, in: 'header', required: true, ...token }

  const operations: JsonObject = {
    post: {
      operationId: 'runAgent',
      summary: 'Start a run',
      requestBody: { required: true, content: json('RunAgentInput') },
      responses: {
        200: {
          description: "The run's events, one per frame.",
          content: events,
          ...(rejoinable && { headers: { [RUN_TOKEN]: token } }),
        },
        ...refusals(400, 401, 406, 413, 415, 500),
        ...(rejoinable && refusals(409)),
      },
    },
  }
  if (capabilities) {
    operations.get = {
      operationId: 'getCapabilities',
      summary: "Read the agent's capabilities",
      responses: {
        200: { description: 'The declaration.', content: json('AgentCapabilities') },
        ...refusals(401, 500),
      },
    }
  }
  if (rejoinable) {
    operations.get = {
      operationId: 'rejoinRun',
      summary: capabilities
        ? "Rejoin a run, or with no token, read the agent's capabilities"
        : 'Rejoin a run',
      parameters: [
        { ...tokenParameter, required: !capabilities },
        { name: 'last-event-id', in: 'header', ...header('How many events the client already has.') },
      ],
      responses: {
        200: {
          description: "The rest of the run's events.",
          content: { ...events, ...(capabilities && json('AgentCapabilities')) },
        },
        ...refusals(400, 401, 404, 406, 500),
      },
    }
    operations.delete = {
      operationId: 'stopRun',
      summary: 'Stop a run',
      parameters: [tokenParameter],
      responses: {
        204: { description: 'The run is stopping, or had ended.' },
        ...refusals(400, 401, 404, 500),
      },
    }
  }

  const parameters = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }))
  if (parameters.length > 0) operations.parameters = parameters

  const schemas = define(
    ['RunAgentInput', 'Event', ...(capabilities ? (['AgentCapabilities'] as const) : [])],
    BASE,
  )
  schemas.Refusal = {
    type: 'object',
    properties: { code: { type: 'string' }, message: { type: 'string' } },
    required: ['code', 'message'],
  }
  return {
    openapi: '3.1.0',
    info: { title, version },
    paths: { [path]: operations },
    components: { schemas },
  }
}
