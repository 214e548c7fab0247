import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Surface } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'
import { EmbeddedSurface } from '../../examples/app/a2ui/embedded-surface.tsx'

const root = createRoot(document.getElementById('root'))
const seen = { actions: [], errors: [] }
const render = (children) =>
  root.render(
    <StrictMode>
      <main>{children}</main>
    </StrictMode>,
  )

document.body.style.cssText = 'font-family: system-ui, sans-serif; background: var(--rw-background)'

/** What the browser tests drive. `show` draws one surface for each list of messages. */
Object.assign(window, {
  seen,
  showExample: () => render(<EmbeddedSurface />),
  show: (...lists) =>
    render(
      lists.map((messages, index) => (
        <Surface
          key={index}
          messages={messages}
          onAction={(action) => seen.actions.push(action)}
          onError={(error) => seen.errors.push(error)}
        />
      )),
    ),
})
