import { readFileSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { BASIC_CATALOG_ID, createSurfaceStore } from 'runwire/a2ui'

// The package's `exports` hides its schemas and examples, so they are read from disk.
const WEB_CORE = resolve(import.meta.dirname, '../../node_modules/@a2ui/web_core/src')

export const official = (path) => JSON.parse(readFileSync(join(WEB_CORE, path), 'utf8'))

export const examples = ['v0_9/basic', 'v0_9/minimal', 'v1_0/basic'].flatMap((group) => {
  const [version, catalog] = group.split('/')
  const folder = `${version}/schemas/catalogs/${catalog}/examples`
  return readdirSync(join(WEB_CORE, folder)).map((file) => ({
    ...official(`${folder}/${file}`),
    id: `${group}/${file.replace('.json', '')}`,
  }))
})

export const create = (more = {}, version = 'v0.9') => ({
  version,
  createSurface: { surfaceId: 's', catalogId: BASIC_CATALOG_ID, ...more },
})
export const put = (components, version = 'v0.9') => ({
  version,
  updateComponents: { surfaceId: 's', components },
})
export const write = (path, value, version = 'v0.9') => ({
  version,
  updateDataModel: { surfaceId: 's', path, value },
})

/** The messages for a surface `s`. */
export const surface = (components, data?, version = 'v0.9') => [
  create({}, version),
  put(components, version),
  ...(data ? [write('/', data, version)] : []),
]

export const text = (id, value) => ({ id, component: 'Text', text: value })
export const column = (id, children) => ({ id, component: 'Column', children })
export const field = (id, path, more = {}) => ({
  id,
  component: 'TextField',
  label: id,
  value: { path },
  ...more,
})
export const button = (id, action, more = {}) => [
  { id, component: 'Button', child: `${id}-label`, action, ...more },
  text(`${id}-label`, id),
]

/** A form with one field, its echo, and a button that sends it. */
export const form = (data: object | undefined = { name: '' }) =>
  surface(
    [
      column('root', ['Name', 'echo', 'Send']),
      field('Name', '/name'),
      text('echo', { call: 'formatString', args: { value: 'Hello ${/name}' } }),
      ...button('Send', { event: { name: 'send', context: { name: { path: '/name' } } } }),
    ],
    data,
  )

/** A store that records its errors and actions. */
export function recordingStore(options = {}) {
  const errors = []
  const actions = []
  const store = createSurfaceStore({
    onError: (error) => errors.push(error),
    onAction: (action) => actions.push(action),
    ...options,
  })
  return { store, errors, actions }
}
