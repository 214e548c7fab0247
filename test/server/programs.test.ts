import { HttpAgent } from '@ag-ui/client'
import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { createThread, httpTransport } from 'runwire'
import { createHandler } from 'runwire/server'
import { eventsOf, post, request } from './support.ts'

class Planned extends Error {}

async function* pieces(texts, breaks) {
  for (const text of texts) yield await Promise.resolve(text)
  if (breaks) throw new Planned()
}

const LEAVES = {
  say: (run, { texts, flag }) => run.say(pieces(texts, flag)),
  sayWhole: (run, { texts }) => run.say(texts.join('')),
  think: (run, { texts, flag }) => run.think(pieces(texts), flag ? { encryptedValue: 'e' } : {}),
  frontendCall: (run, { texts, flag }) => run.callTool('front', pieces(texts, flag)),
  leaveText: (run, { texts }) => run.openText().write(texts.join('')),
  leaveReasoning: (run) => run.openReasoning(),
  leaveCall: (run) => run.openToolCall('left').write('{'),
  state: (run, { texts }) => run.setState((state) => void (state[`k${texts.length}`] = texts)),
  activity: (run, { texts }) =>
    run.activity('a', { pad: 'x'.repeat(99) }).update((c) => void (c.texts = texts)),
  custom: (run, { texts }) => run.custom('acme.c', texts[0]),
  interrupt: (run) => run.interrupt({ reason: 'ask' }),
  usage: (run) => run.addUsage({ inputTokens: 1 }),
  result: (run, { flag }) => run.setResult(flag ? null : 1),
  fail: () => Promise.reject(new Planned()),
  leave: (run) => run.user.disconnect(),
}

const BRANCHES = {
  step: (run, { body, flag }) => run.step(flag ? 'a' : 'b', () => perform(run, body)),
  subagent: (run, { body }) => run.subagent('sub', (sub) => perform(sub, body)),
  serverCall: (run, { body }) => run.callTool('server', {}, { execute: () => perform(run, body) }),
  parallel: (run, { body }) => Promise.all(body.map((action) => perform(run, [action]))),
  unawaited: (run, { body }) => void run.step('a', () => perform(run, body)),
  attempt: (run, { body }) =>
    perform(run, body).catch((error) => {
      if (!(error instanceof Planned)) throw error
    }),
}

async function perform(run, actions) {
  for (const action of actions) await (LEAVES[action.kind] ?? BRANCHES[action.kind])(run, action)
}

const kindOf = (table) => fc.constantFrom(...Object.keys(table))
const { program } = fc.letrec((tie) => ({
  program: fc.array(tie('action'), { maxLength: 5 }),
  action: fc.oneof(
    { maxDepth: 4 },
    fc.record({ kind: kindOf(LEAVES), texts: fc.array(fc.string(), { maxLength: 3 }), flag: fc.boolean() }),
    fc.record({ kind: kindOf(BRANCHES), body: tie('program'), flag: fc.boolean() }),
  ),
}))

// With the verifier off it is the helpers alone that keep the order.
it.each([true, false])(
  'any program of helpers gives a stream that strict clients accept (verify: %s)',
  async (verify) => {
    const warn = vi.spyOn(console, 'warn')
    const endings = new Set()
    await fc.assert(
      fc.asyncProperty(program, async (actions) => {
        const client = new AbortController()
        const errors = []
        const handler = createHandler((run) => perform(run, actions), {
          verify,
          authorize: () => ({ disconnect: () => client.abort() }),
          onError: (error) => errors.push(error),
        })
        const text = await (await handler(request({ ...post(), signal: client.signal }))).text()
        const fetch = async () => new Response(text, { headers: { 'content-type': 'text/event-stream' } })
        const terminals = eventsOf(text).filter(({ type }) => /^RUN_(FINISHED|ERROR)/.test(type))
        expect(terminals).toHaveLength(1)
        endings.add(terminals[0].outcome?.type ?? terminals[0].code)
        expect(
          errors.filter((error) => !(error instanceof Planned) && !/has ended/.test(error.message)),
        ).toEqual([])

        const thread = createThread({
          transport: httpTransport({ url: '/', fetch }),
          strict: true,
          maxToolRounds: 0,
        })
        await thread.run()
        const { error, diagnostics } = thread.getSnapshot()
        expect(error?.code).toBe(terminals[0].type === 'RUN_ERROR' ? 'agent' : undefined)
        expect(diagnostics.filter(({ level }) => level)).toEqual([])
        await new HttpAgent({ url: '/', fetch }).runAgent()
      }),
      { seed: 6, numRuns: 300 },
    )
    expect(endings).toEqual(new Set(['success', 'interrupt', 'cancelled', 'AGENT_ERROR']))
    expect(warn).not.toHaveBeenCalled()
    warn.mockRestore()
  },
)
