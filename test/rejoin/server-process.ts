import { Redis } from 'ioredis'
import { createHandler } from 'runwire/server'
import { redisClaim, redisRunLog } from 'runwire/server/redis'
import { serve } from '../support/serve.ts'

// One of several servers on one Redis. Its agent says "one ", and "two" when the parent process sends a message.
const [port, leaseMs] = process.argv.slice(2).map(Number)
const redis = new Redis(port, '127.0.0.1')

async function agent(run) {
  if (run.userText === 'claim') return run.setResult(await redisClaim(redis)('approval', 60_000))
  process.send('started')
  run.signal.addEventListener('abort', () => process.send('aborted'))
  const text = run.openText()
  await text.write('one ')
  await new Promise((resolve) => process.once('message', resolve))
  await text.write('two')
}

const { url } = await serve(createHandler(agent, { runLog: redisRunLog(redis, { leaseMs }), onError() {} }))
process.on('disconnect', () => process.exit())
process.send(url)
