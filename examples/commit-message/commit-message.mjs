// Writes a commit message for what is staged in the current folder's repository. See README.md beside this file.
import { execFileSync } from 'node:child_process'
import { createThread, defineTool } from 'runwire'
import { modelAgent, modelFromEnv } from 'runwire/model'
import { localTransport } from 'runwire/server'

const MAX_DIFF_CHARS = 20_000

const staged = (...flags) =>
  execFileSync('git', ['diff', '--staged', '--no-color', ...flags], { encoding: 'utf8', maxBuffer: Infinity })

function quit(message) {
  console.error(message)
  process.exit(1)
}

const model =
  modelFromEnv(process.env, { maxTokens: 4096 }) ?? quit('Set RUNWIRE_BASE_URL and RUNWIRE_MODEL.')
const files = staged('--stat')
if (!files) quit('Nothing is staged.')

const readDiff = defineTool({
  name: 'read_diff',
  description: 'Gives the staged changes as a unified diff.',
  execute: () => staged().slice(0, MAX_DIFF_CHARS),
})

const agent = modelAgent({
  model,
  system:
    'Read the diff, then reply with only a commit message: a short imperative subject, a blank line, and why.',
  tools: [readDiff],
})

// The failure is in the thread, and is printed below.
const thread = createThread({ transport: localTransport(agent, { onError() {} }) })
const run = await thread.sendMessage(`Write a commit message for these files:\n${files}`)
const { error, messages } = thread.getSnapshot()
if (error) quit(error.message)
const reason = run.metadata?.finishReason
const reply = messages.at(-1)
if (reply.role !== 'assistant' || reason === 'length') quit(`The model wrote no whole message (${reason}).`)
console.log(reply.content.trim())
