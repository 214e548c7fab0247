import { createThread, httpTransport } from 'runwire'
import { createHandler, memoryRunLog } from 'runwire/server'

Object.assign(window, { createThread, httpTransport, createHandler, memoryRunLog })
