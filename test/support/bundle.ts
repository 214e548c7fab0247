import { build } from 'vite'
import { sourceAlias } from '../../source-alias.ts'

/** Bundles `input` as an app would, and gives its chunks. `options` are Rolldown's. */
export async function bundle(input, options = {}) {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    mode: 'production',
    oxc: { jsx: { development: false } },
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: { alias: sourceAlias },
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input, preserveEntrySignatures: 'strict', ...options },
    },
  })
  return output.filter(({ type }) => type === 'chunk')
}
