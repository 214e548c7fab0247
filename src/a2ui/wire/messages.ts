import type { JsonObject } from '../../json/value.js'

/** A version stamp. v0.8 has none on the wire, and `v1.0` is how some agents spell `1.0`. */
export type Version = 'v0.8' | 'v0.9' | 'v0.9.1' | '1.0' | 'v1.0'

export const STAMPS: readonly Version[] = ['v0.9', 'v0.9.1', '1.0', 'v1.0']

/** The messages that draw, in v0.9 and later. */
export const KINDS = ['createSurface', 'updateComponents', 'updateDataModel', 'deleteSurface']

export const isV1 = (version: Version): boolean => version === '1.0' || version === 'v1.0'

export interface ComponentMessage {
  id: string
  component: string
  [prop: string]: unknown
}

export interface Theme {
  primaryColor?: string
  iconUrl?: string
  agentDisplayName?: string
}

export const isColor = (value: unknown): value is string =>
  typeof value === 'string' && /^#[\da-f]{6}$/i.test(value)

export type FunctionResponse = { functionCallId: string } & (
  { value: unknown; error?: undefined } | { error: { code: string; message: string } }
)

export interface FunctionRequest {
  surfaceId?: string
  functionCallId: string
  callFunction: { '@call': string; args?: JsonObject; catalogId?: string }
}

/** A message from an agent, in v0.9 or later. */
export type AgentMessage = { version: Exclude<Version, 'v0.8'> } & (
  | {
      createSurface: {
        surfaceId: string
        catalogId?: string
        theme?: Theme
        sendDataModel?: boolean
        components?: readonly ComponentMessage[]
        dataModel?: JsonObject
      }
    }
  | { updateComponents: { surfaceId: string; components: readonly ComponentMessage[] } }
  | { updateDataModel: { surfaceId: string; path?: string; value?: unknown } }
  | { deleteSurface: { surfaceId: string } }
  | { callRendererFunction: FunctionRequest }
  | { agentFunctionResponse: FunctionResponse }
)

/** Messages of any version: one, an array, `{ messages }`, an `a2ui_operations` envelope, or JSON or JSONL text. */
export type Messages = string | object

/** What a person did, with its context resolved at that moment. */
export interface Action {
  name: string
  surfaceId: string
  sourceComponentId: string
  timestamp: string
  context: JsonObject
  userMessage?: string
}

export interface SurfaceError {
  code: string
  /** Empty when the message at fault names no surface. */
  surfaceId: string
  message: string
  /** A JSON Pointer into the message at fault, for the codes that A2UI gives one. */
  path?: string
}

/** A message for the agent. It has one member beside `version`; v0.8 has no `version` and says `userAction`. */
export interface RendererMessage {
  version?: Version
  action?: Action
  userAction?: Action
  error?: SurfaceError
  callAgentFunction?: FunctionRequest
  rendererFunctionResponse?: FunctionResponse
}

export function stamp(version: Version, body: RendererMessage): RendererMessage {
  if (version !== 'v0.8') return { version, ...body }
  return body.action ? { userAction: body.action } : body
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
