// A scripted agent: it picks a reply by keyword, so that the example needs no model, key or network.
import { setTimeout as sleep } from 'node:timers/promises'
import { createHandler, memoryRunLog, type Agent, type RunContext } from 'runwire/server'
import { bookingAction, bookingAgent } from './a2ui/booking-agent.js'
import { agentFromEnv } from './model.js'
import { addItem, type TripState } from './state.js'
import type { Forecast } from './weather-card.js'

type Run = RunContext<TripState>

/** Gives text a word at a time, at about a model's pace. */
async function* typed(text: string) {
  for (const word of text.match(/\S+\s*/g) ?? []) {
    await sleep(25)
    yield word
  }
}

const FORECAST: Forecast = [
  { day: 'Saturday', sky: 'Sunny', celsius: 24 },
  { day: 'Sunday', sky: 'Showers', celsius: 19 },
]

const PLAN = `Saturday is the dry day, so do the hills then and keep **Sunday** for museums.

| Day | Morning | Evening |
| :-- | :-- | :-- |
| Saturday | Alfama and the castle | Fado in Mouraria |
| Sunday | The tile museum | Dinner in Belém |`

const HELP = `I am a **script**, not a model, so I only know a few words. Each shows a part of Runwire:

| Say | To see |
| :-- | :-- |
| plan | Reasoning, a server tool with its own card, and markdown |
| pack | State that we both edit |
| email | An approval |
| book | A form drawn with A2UI |
| dark, or light | A tool that runs in your page |

To talk to your own AG-UI agent instead:

\`\`\`sh
AGENT_URL=http://127.0.0.1:8000/agent npm start
\`\`\``

async function plan(run: Run) {
  await run.think(typed('Two days on foot, so the weather decides the order.'))
  await run.callTool('get_weather', { city: 'Lisbon' }, { execute: () => sleep(500, FORECAST) })
  await run.say(typed(PLAN))
}

async function pack(run: Run) {
  await run.step('update_the_list', async () => {
    for (const text of ['Walking shoes', 'Sun cream', 'Rain jacket']) {
      await sleep(300)
      await run.setState((draft) => addItem(draft, text))
    }
  })
  const left = run.state.items?.filter(({ done }) => !done) ?? []
  await run.say(typed(`I added what the weather calls for. You have **${left.length}** things left to pack.`))
}

const APPROVAL = 'approve:'

async function askToEmail(run: Run) {
  const body = run.state.items?.map(({ text }) => text).join(', ')
  const call = await run.callTool('send_email', { to: 'you@example.com', subject: 'Packing list', body })
  run.interrupt({
    id: APPROVAL + call.id,
    reason: 'approval',
    toolCallId: call.id,
    message: 'Send this email?',
  })
}

async function switchTheme(run: Run) {
  // With no `execute`, the call is the page's to run. Its result starts another run.
  await run.callTool('set_theme', { theme: /dark/i.test(run.userText) ? 'dark' : 'light' })
}

const REPLIES: [RegExp, (run: Run) => unknown][] = [
  [/\be-?mail/i, askToEmail],
  [/\b(dark|light)\b/i, switchTheme],
  [/\bbook/i, (run) => bookingAgent(run as RunContext)],
  [/\bpack/i, pack],
  [/\b(plan|weather|lisbon)/i, plan],
]

const agent: Agent<TripState> = async (run) => {
  if (bookingAction(run as RunContext)) return bookingAgent(run as RunContext)

  const [answer] = run.input.resume
  const approved = answer?.status === 'resolved'
  if (answer) await run.sendResult(answer.interruptId.slice(APPROVAL.length), { sent: approved })

  if (run.input.messages.at(-1)?.role === 'user') {
    const reply = REPLIES.find(([words]) => words.test(run.userText))?.[1]
    return reply ? reply(run) : run.say(typed(HELP))
  }
  if (!answer) return run.say(typed('Done. That tool ran in your page, not on the server.'))
  return run.say(
    typed(approved ? 'Approved. A real agent would send it now.' : 'All right, I will not send it.'),
  )
}

// With a run log, a reply goes on through a reload or a dropped connection.
export const handler = createHandler(agentFromEnv() ?? agent, { runLog: memoryRunLog() })
