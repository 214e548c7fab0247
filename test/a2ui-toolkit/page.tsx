import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { withSurfaces } from 'runwire/a2ui/thread'
import { Chat } from 'runwire/ui'
import 'runwire/ui.css'

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <Chat url="/api" a2ui={withSurfaces({ onError: (error) => console.error(error.message) })} />
  </StrictMode>,
)
