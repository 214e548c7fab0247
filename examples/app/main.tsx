import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { ThreadCacheProvider } from 'runwire/react'
import { indexedDbStorage } from 'runwire/storage'
import 'runwire/ui.css'
import './app.css'
import { App } from './app.js'

const client = new QueryClient()
const storage = indexedDbStorage({ name: 'runwire-example' })

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={client}>
      {/* An app with accounts also passes the user's id as `scope`. */}
      <ThreadCacheProvider storage={storage}>
        <App />
      </ThreadCacheProvider>
    </QueryClientProvider>
  </StrictMode>,
)
