export { redisClaim } from './claim.js'
export { redisRunLog, type RedisRunLog, type RedisRunLogOptions } from './log.js'
