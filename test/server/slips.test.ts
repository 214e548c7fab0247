import { expect, it } from 'vitest'
import { runAgent } from './support.ts'

async function* generator() {
  yield 'Hi'
}

it.each([
  ['an agent that is a generator', generator, /generator/],
  ['a subagent that is one', (run) => run.subagent('s', generator), /generator/],
  ['a function in place of options', (run) => run.callTool('w', {}, () => 5), /as { execute }/],
])('fails a run with %s', async (_, agent, message) => {
  const { last, errors, types } = await runAgent(agent)
  expect(last.type).toBe('RUN_ERROR')
  expect(types).not.toContain('TOOL_CALL_START')
  expect(errors).toMatchObject([{ name: 'TypeError', message: expect.stringMatching(message) }])
})
