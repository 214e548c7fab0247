import { fileURLToPath } from 'node:url'

const src = fileURLToPath(new URL('src', import.meta.url))

/** Resolves the package's public entries to their source, for tests, stories and examples. */
export const sourceAlias = [
  { find: /^runwire$/, replacement: `${src}/index.ts` },
  { find: /^runwire\/(.+)\.css$/, replacement: `${src}/$1/styles.css` },
  { find: /^runwire\/(.+)$/, replacement: `${src}/$1/index.ts` },
]
