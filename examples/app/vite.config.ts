import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import { toNodeHandler } from 'srvx/node'
import { defineConfig, type Plugin } from 'vite'
import { sourceAlias } from '../../source-alias.ts'

const ROUTE = '/api/agent'

/** Serves agent.ts, loaded through Vite so that an edit to it counts from the next message. */
const scriptedAgent: Plugin = {
  name: 'scripted-agent',
  configureServer(server) {
    const handle = toNodeHandler(async (request) =>
      (await server.ssrLoadModule('/agent.ts')).handler(request),
    )
    server.middlewares.use(ROUTE, (request, response) => void handle(request, response))
  },
}

function readAgentUrl(text = ''): URL | undefined {
  if (!text) return undefined
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text)
  throw new Error(`AGENT_URL must be a whole http or https URL, which "${text}" is not.`)
}

export default defineConfig(() => {
  const own = readAgentUrl(process.env.AGENT_URL)
  const { RUNWIRE_BASE_URL, RUNWIRE_MODEL } = process.env
  const mounted = RUNWIRE_BASE_URL && RUNWIRE_MODEL ? `Model ${RUNWIRE_MODEL}` : 'Scripted agent'
  return {
    root: fileURLToPath(new URL('.', import.meta.url)),
    resolve: { alias: sourceAlias },
    plugins: [react(), !own && scriptedAgent],
    define: { 'import.meta.env.AGENT_NAME': JSON.stringify(own ? `Agent at ${own.host}` : mounted) },
    server: {
      host: '127.0.0.1',
      // Through a proxy, so that the agent needs no CORS headers.
      proxy: own && {
        [ROUTE]: { target: own.origin, changeOrigin: true, rewrite: () => own.pathname + own.search },
      },
    },
  }
})
