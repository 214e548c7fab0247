import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import 'runwire/ui.css'
import './app.css'
import { App } from './app.js'

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
