import { defineConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }

/** Each export is a folder of `src/`, so the manifest is the one list of entries. */
const entries = Object.keys(manifest.exports)
  .filter((name) => name !== './package.json')
  .map((name) => {
    const folder = name.slice(2)
    if (folder.endsWith('.css')) return `src/${folder.slice(0, -4)}/styles.css`
    return folder ? `src/${folder}/index.ts` : 'src/index.ts'
  })

export default defineConfig({
  // Without this, a build under NODE_ENV=test or development imports React's development runtime.
  oxc: { jsx: { development: false } },
  build: {
    target: 'es2022',
    minify: false,
    cssCodeSplit: true,
    lib: { entry: [...entries, 'src/cli/bin.ts'], formats: ['es'] },
    rolldownOptions: {
      // The directives are kept, as each module is a file of its own.
      onLog: (level, log, next) => {
        if (log.code !== 'MODULE_LEVEL_DIRECTIVE') next(level, log)
      },
      external: (id) => !/^([./\0]|src\/|[A-Za-z]:[\\/])/.test(id),
      // One file per module keeps each `'use client'`, and lets an app's bundler drop what it does not use.
      output: {
        preserveModules: true,
        preserveModulesRoot: 'src',
        entryFileNames: '[name].js',
        postBanner: ({ name }) => (name === 'cli/bin' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
})
