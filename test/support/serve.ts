import { once } from 'node:events'
import { createServer } from 'node:http'
import { toNodeHandler } from 'srvx/node'

/** Serves a Node `(request, response)` listener on a free loopback port. */
export async function serveNode(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    server,
    async close() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}

/** Serves a `Request` → `Response` handler on a free loopback port. */
export const serve = (handler) => serveNode(toNodeHandler(handler))
