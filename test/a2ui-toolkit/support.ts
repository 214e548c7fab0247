import { Catalog, MessageProcessor } from '@a2ui/web_core/v0_9'
import { BASIC_COMPONENTS, BASIC_FUNCTIONS } from '@a2ui/web_core/v0_9/basic_catalog'
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { BASIC_CATALOG_ID } from 'runwire/a2ui'
import { createStreamParser, replaySurfaces } from 'runwire/a2ui/toolkit'
import { official } from '../a2ui/helpers.ts'

export const tagged = (messages, space?) => `<a2ui-json>${JSON.stringify(messages, null, space)}</a2ui-json>`

/** `text` in pieces whose sizes go round `sizes`. */
export function cut(text, sizes) {
  const pieces = []
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.slice(at, at + sizes[pieces.length % sizes.length]))
  return pieces
}

export const messagesOf = (parts) => parts.flatMap((part) => part.a2ui ?? [])

/** Every part that a stream parser gives for `text`. */
export function streamed(text, sizes = [1], options?) {
  const parser = createStreamParser(options)
  return [...cut(text, sizes).flatMap((piece) => parser.push(piece)), ...parser.end()]
}

/** The surfaces that messages leave, in a form that does not depend on their order. */
export const surfacesOf = (messages) =>
  Object.fromEntries(
    replaySurfaces(messages).map(({ components, ...rest }) => [
      rest.surfaceId,
      { ...rest, components: Object.fromEntries(components.map((each) => [each.id, each])) },
    ]),
  )

/** Applies messages with the reference implementation, which throws at one that it refuses. */
export function applyInWebCore(messages) {
  const processor = new MessageProcessor([
    new Catalog(BASIC_CATALOG_ID, 'v0.9', BASIC_COMPONENTS, BASIC_FUNCTIONS),
  ])
  processor.processMessages(structuredClone(messages))
  return processor.model
}

/** Gives the faults that the specification's own schemas find in messages. */
export function officialChecker(version) {
  const [folder, down] = version === '1.0' ? ['v1_0', 'agent_to_renderer'] : ['v0_9', 'server_to_client']
  const ajv = addFormats(new Ajv({ strict: false, logger: false }))
  const base = `https://a2ui.org/specification/${folder}`
  for (const [name, file] of [['common_types'], [down], ['catalog', 'catalogs/basic/catalog']])
    ajv.addSchema({ ...official(`${folder}/schemas/${file ?? name}.json`), $id: `${base}/${name}.json` })
  return (messages) => messages.filter((message) => !ajv.validate(`${base}/${down}.json`, message))
}

export function thrownBy(act) {
  try {
    act()
  } catch (error) {
    return error
  }
  throw new Error('Nothing was thrown.')
}
