import { BASIC_CATALOG_ID, type Action, type AgentMessage, type ComponentMessage } from 'runwire/a2ui'
import type { Agent, RunContext } from 'runwire/server'

const text = (id: string, value: unknown, variant = 'body') => ({
  id,
  component: 'Text',
  text: value,
  variant,
})
const hasName = { call: 'required', args: { value: { path: '/name' } } }

const form: ComponentMessage[] = [
  { id: 'root', component: 'Card', child: 'form' },
  { id: 'form', component: 'Column', children: ['title', 'name', 'guests', 'seating', 'book'] },
  text('title', 'Book a table', 'h3'),
  {
    id: 'name',
    component: 'TextField',
    label: 'Name',
    value: { path: '/name' },
    checks: [{ condition: hasName, message: 'Who is the table for?' }],
  },
  { id: 'guests', component: 'Slider', label: 'Guests', min: 1, max: 8, value: { path: '/guests' } },
  {
    id: 'seating',
    component: 'ChoicePicker',
    label: 'Seating',
    displayStyle: 'chips',
    options: ['Inside', 'Terrace', 'Bar'].map((label) => ({ label, value: label })),
    value: { path: '/seating' },
  },
  {
    id: 'book',
    component: 'Button',
    variant: 'primary',
    child: 'book-label',
    checks: [{ condition: hasName, message: 'Enter a name first.' }],
    action: {
      event: {
        name: 'book_table',
        context: { name: { path: '/name' }, guests: { path: '/guests' }, seating: { path: '/seating/0' } },
      },
    },
  },
  text('book-label', 'Book'),
]

const confirmation: ComponentMessage[] = [
  { id: 'form', component: 'Row', align: 'center', children: ['tick', 'booked'] },
  { id: 'tick', component: 'Icon', name: 'check' },
  text('booked', {
    call: 'formatString',
    args: { value: 'Booked for **${/name}**: ${/guests} at ${/seating/0}' },
  }),
]

/** The booking that a run carries, if a press of the form's button started it. */
export function bookingAction(run: RunContext) {
  const props = run.input.forwardedProps as { a2uiAction?: { userAction?: Action } } | undefined
  const action = props?.a2uiAction?.userAction
  return action?.name === 'book_table' ? action : undefined
}

/** Draws a form. When its button is pressed, it turns the form into a confirmation, in place. */
export const bookingAgent: Agent = async (run) => {
  const draw = (...messages: AgentMessage[]) => run.activity('a2ui-surface', { a2ui_operations: messages })
  const version = 'v0.9'
  const action = bookingAction(run)
  if (action) {
    const { name, guests } = action.context
    draw({ version, updateComponents: { surfaceId: action.surfaceId, components: confirmation } })
    await run.say(`Thank you, ${String(name)}. Your table for ${String(guests)} is booked.`)
    return
  }
  // A new id for each request, so that a second booking gets a form of its own.
  const surfaceId = `booking-${run.input.runId}`
  await run.say('Happy to. Fill this in and I will book it.')
  draw(
    { version, createSurface: { surfaceId, catalogId: BASIC_CATALOG_ID } },
    { version, updateComponents: { surfaceId, components: form } },
    { version, updateDataModel: { surfaceId, value: { name: '', guests: 2, seating: ['Inside'] } } },
  )
}
