import { builtinModules } from 'node:module'
import { resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { bundle } from '../support/bundle.ts'

const PARTS = {
  React: /^react(-dom)?($|\/)/,
  Node: new RegExp(`^(node:|(${builtinModules.join('|')})$)`),
  zod: /^zod|@ag-ui\/core\/(dist\/)?schemas/,
  UI: /src\/ui\//,
  Query: /src\/query\/|react-query/,
  A2UI: /src\/a2ui\//,
  'AG-UI': /src\/(protocol|thread|transport)\/|@ag-ui\//,
  server: /src\/server\//,
  model: /src\/model\//,
  toolkit: /src\/a2ui\/toolkit\//,
}

/** For each entry: the gzipped kB that all of it may load up front, peers aside, and what it must never load. */
const ENTRIES = {
  '.': [38, 'React', 'Node', 'zod'],
  './react': [41, 'UI', 'Query', 'A2UI', 'Node', 'zod'],
  './ui': [82, 'server', 'model', 'Query', 'Node', 'zod'],
  './query': [25, 'UI'],
  './storage': [5, 'React'],
  './a2ui': [26, 'React', 'AG-UI'],
  './a2ui/react': [55, 'AG-UI'],
  './a2ui/toolkit': [33, 'React', 'AG-UI'],
  './a2ui/thread': [59, 'toolkit', 'server'],
  './a2ui/agent': [36, 'React'],
  './server': [26, 'React', 'Node'],
  './server/redis': [3, 'React'],
  './model': [29, 'React', 'Node', 'A2UI'],
  './protobuf': [2, 'React'],
  './schema': [6, 'React'],
  './testing': [38],
  './devtools': [7],
}

const peers = new RegExp(`^(${Object.keys(manifest.peerDependencies).join('|')})($|/)`)

it('has a row for each entry', () => {
  expect(Object.keys(manifest.exports).filter((name) => !/\.(css|json)$/.test(name))).toEqual(
    Object.keys(ENTRIES),
  )
})

describe.each(Object.entries(ENTRIES))('%s', (name, [kB, ...barred]) => {
  const path = resolve('src', name, 'index.ts')

  it('loads nothing that it should not, and keeps to its size', async () => {
    const chunks = await bundle(path, { external: [peers, PARTS.React, PARTS.Node] })
    const reached = chunks.flatMap(({ moduleIds, imports, dynamicImports }) => [
      ...moduleIds,
      ...imports,
      ...dynamicImports,
    ])
    for (const part of barred) expect(reached.filter((id) => PARTS[part].test(id))).toEqual([])

    const first = new Set(chunks.filter(({ isEntry }) => isEntry))
    for (const { imports } of first)
      for (const chunk of chunks) if (imports.includes(chunk.fileName)) first.add(chunk)
    expect([...first].reduce((sum, { code }) => sum + gzipSync(code).length, 0) / 1000).toBeLessThan(kB)
  })

  it('exports these names', async () => expect(Object.keys(await import(path)).sort()).toMatchSnapshot())
})
