import { createThread, defineTool } from 'runwire'
import { modelAgent } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { vi } from 'vitest'
import { endpoint } from './endpoint.ts'

export const spyTool = (name, execute = () => `${name} ran`, rest = {}) =>
  defineTool({ name, description: name, execute: vi.fn(execute), ...rest })

/** A strict thread over a model agent whose endpoint gives `replies`. */
export async function chat(replies, agentOptions = {}, { model: modelOptions, ...threadOptions } = {}) {
  const { model, requests } = await endpoint(replies, modelOptions)
  const agent = modelAgent({ model, ...agentOptions })
  const transport = localTransport(agent, { user: 'ada', onError() {} })
  const thread = createThread({ transport, strict: true, ...threadOptions })
  const inputs = []
  thread.inspect((traffic) => traffic.type === 'request' && inputs.push(traffic.input))
  return {
    model,
    agent,
    thread,
    requests,
    inputs,
    now: thread.getSnapshot,
    /** The messages of a request to the model, by default the last. */
    sent: (at = -1) => requests.at(at).body.messages,
    results: () => [...thread.getSnapshot().toolCalls.values()].map((call) => call.result),
  }
}

/** The events of one run, for an input that a thread would not send. */
export async function runRaw(agent, input) {
  const whole = { threadId: 't', runId: 'r', tools: [], context: [], ...input }
  const events = []
  const link = { signal: new AbortController().signal, report() {} }
  for await (const batch of localTransport(agent, { onError() {} })(whole, link)) events.push(...batch)
  return events
}

export const contents = (messages) => messages.map(({ role, content }) => `${role}: ${content ?? ''}`)
