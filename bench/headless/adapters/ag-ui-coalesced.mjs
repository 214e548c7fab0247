import { HttpAgent } from '@ag-ui/client'
import { create as createWith } from './ag-ui.mjs'

// Opt-in, through a protected method: one update per burst of events.
class CoalescingAgent extends HttpAgent {
  apply(input, events, subscribers) {
    return super.apply(input, events, subscribers, { coalesce: true })
  }
}

export const create = (options) => createWith(options, CoalescingAgent)
