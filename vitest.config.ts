import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import { sourceAlias } from './source-alias.ts'

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url))
const shared = {
  testTimeout: 60_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 15_000, interval: 10 } },
}

export default defineConfig({
  test: {
    projects: [
      {
        resolve: { alias: sourceAlias },
        test: { ...shared, name: 'main', include: ['test/**/*.test.{ts,tsx}'] },
      },
      {
        resolve: {
          alias: [
            ...sourceAlias,
            { find: /^(react|react-dom)(\/.*)?$/, replacement: `${here('test/react-18/node_modules')}/$1$2` },
            // Its ES build goes through these aliases; the CommonJS one would load React 19.
            {
              find: /^@testing-library\/react$/,
              replacement: here('node_modules/@testing-library/react/dist/@testing-library/react.esm.js'),
            },
          ],
        },
        test: {
          ...shared,
          name: 'react-18',
          include: [
            'test/react/*.test.tsx',
            'test/a2ui/react*.test.tsx',
            'test/ui/*.test.tsx',
            'test/devtools/*.test.tsx',
            'test/query/*.test.tsx',
          ],
          env: { REACT_MAJOR: '18' },
          server: { deps: { inline: [/@testing-library\/react/, /@tanstack\/react-query/] } },
        },
      },
    ],
  },
})
