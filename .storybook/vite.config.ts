import { defineConfig } from 'vite'
import { sourceAlias } from '../source-alias.ts'

export default defineConfig({
  resolve: { alias: sourceAlias },
  oxc: { jsx: { development: false } },
})
