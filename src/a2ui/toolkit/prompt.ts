import { basicCatalog } from '../basic/catalog.js'
import type { Catalog } from '../catalog/catalog.js'
import { validate } from '../validate/validate.js'
import { quote } from '../wire/issues.js'
import { isV1, type Messages } from '../wire/messages.js'
import { refuseIssues } from './error.js'
import { catalogIdIn, type WriteVersion } from './operations.js'
import { CLOSE_TAG, OPEN_TAG } from './scanner.js'
import { pruneSchemas, renderSchemas, schemaBundle, type SchemaBundle } from './schemas.js'
import { summarizeCatalog } from './summary.js'
import type { SurfaceState } from './surfaces.js'

/** One message of a conversation, as text. */
export interface TranscriptEntry {
  role: string
  text: string
}

export interface PromptOptions {
  catalog?: Catalog
  version?: WriteVersion
  /** Who the model is. */
  role?: string
  /** What it is to make now. */
  task?: string
  /** Rules of your own, after the built-in ones. */
  workflow?: string
  /** How surfaces should look. */
  design?: string
  /** Whether it answers with `<a2ui-json>` blocks (the default), or with a call to `render_a2ui`. */
  output?: 'tags' | 'tool'
  /** Gives the catalog as JSON Schema, or as this bundle, and not as a summary. */
  schemas?: boolean | SchemaBundle
  /** Messages by name. One that is not valid for the catalog throws, since a model would copy its faults. */
  examples?: Readonly<Record<string, Messages>>
  conversation?: readonly TranscriptEntry[]
  /** The surface to edit. */
  surface?: SurfaceState
}

/** Examples as a section of a prompt. With `catalogs`, it throws an `A2uiError` for one that is not valid. */
export function renderExamples(
  examples: Readonly<Record<string, Messages>>,
  catalogs?: readonly Catalog[],
): string {
  const blocks = Object.entries(examples).map(([name, example]) => {
    if (catalogs) refuseIssues(validate(example, { catalogs }), `The example ${quote(name)}`)
    const text = typeof example === 'string' ? example.trim() : JSON.stringify(example)
    return `---BEGIN ${name}---\n${text}\n---END ${name}---`
  })
  return blocks.join('\n\n')
}

function formatRules(catalog: Catalog, version: WriteVersion, { output, surface }: PromptOptions): string[] {
  if (output === 'tool') return ['Answer with one call to render_a2ui. Write "components" before "data".']
  const message = (kind: string, body: string) =>
    `{"version":"${version}","${kind}":{"surfaceId":"…",${body}}}`
  const messages = [
    !surface && message('createSurface', `"catalogId":${JSON.stringify(catalogIdIn(catalog, version))}`),
    message('updateComponents', '"components":[…]'),
    message('updateDataModel', '"path":"/","value":{…}'),
  ]
  return [
    `Put A2UI in a JSON array between ${OPEN_TAG} and ${CLOSE_TAG}. Words for the person go outside the tags.`,
    `Send these messages in this order, with their keys in this order: ${messages.filter(Boolean).join(', ')}`,
  ]
}

function componentRules(version: WriteVersion): string[] {
  const mark = isV1(version) ? '@' : ''
  const bound = `{"${mark}path":"/name"}`
  return [
    'Components are a flat list of {"id":"…","component":"Name",…props}. Ids are unique. Use only the components and props listed below.',
    'The top component has the id "root". Write it first, and each parent before its children, so that the person sees the surface grow.',
    'An Id is the id of another component, never a nested object. Define every id that you use.',
    'Children is a list of ids, or a template {"componentId":"row","path":"/items"} that is drawn once for each item of an array in the data.',
    `A binding ${bound} reads the data, which must have that path. Inside a template, a path with no leading "/" reads the item.`,
    `A call is {"${mark}call":"name","args":{…}}.`,
    'Bind the value of each input to a path, and give that path a first value in the data.',
    `An Action is {"event":{"name":"submit","context":{"name":${bound}}}}. You are told only what its context holds, so bind every input that you need there.`,
    `Checks are "${mark}checks":[{"condition":<a call>,"message":"…"}].`,
  ]
}

function describeSurface({ surfaceId, components, data }: SurfaceState): string {
  return [
    '## Current Surface:',
    'Change this surface, and do not create it again. Send only the components that are new or different, each one whole; the others stay. To add or remove a component, send its parent with the new children. Send only the top-level keys of the data that must change, since a write replaces what the person typed there.',
    JSON.stringify({ surfaceId, components, data }),
  ].join('\n')
}

/** A conversation as a section of a prompt. It goes in as JSON, so that no message can pose as more of the prompt. */
export const describeConversation = (entries: readonly TranscriptEntry[]): string =>
  ['## Conversation:', 'One JSON object a line.', ...entries.map((entry) => JSON.stringify(entry))].join('\n')

/** The instructions that teach a model to write A2UI for one catalog. */
export function buildPrompt(options: PromptOptions = {}): string {
  const { catalog = basicCatalog, version = 'v0.9', schemas, examples = {}, conversation, surface } = options
  const rules = [...formatRules(catalog, version, options), ...componentRules(version)].map(
    (rule) => `- ${rule}`,
  )
  const design = [options.design, catalog.instructions].filter(Boolean).join('\n\n')
  const bundle = schemas === true ? pruneSchemas(schemaBundle(catalog, { version })) : schemas
  const shown = renderExamples(examples, [catalog])
  const sections = [
    options.role ??
      'You draw user interfaces in A2UI, a JSON format that an app renders with its own components.',
    options.task,
    ['## Workflow Description:', ...rules].join('\n'),
    options.workflow,
    design && `## UI Description:\n${design}`,
    bundle ? renderSchemas(bundle) : summarizeCatalog(catalog, version),
    shown && `### Examples:\n${shown}`,
    conversation && describeConversation(conversation),
    surface && describeSurface(surface),
  ]
  return sections.filter(Boolean).join('\n\n')
}
