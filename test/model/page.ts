import { createThread, defineTool } from 'runwire'
import { createModel, modelAgent } from 'runwire/model'
import { localTransport } from 'runwire/server'

// As on a page that is served over plain HTTP.
delete Crypto.prototype.subtle
delete Crypto.prototype.randomUUID

const model = createModel({ baseUrl: `${location.origin}/api/v1`, model: 'm' })
const pay = defineTool({ name: 'pay', description: 'Pays', needsApproval: true, execute: () => 'Paid' })
window.thread = createThread({
  transport: localTransport(modelAgent({ model, tools: [pay] }), { onError() {} }),
})
