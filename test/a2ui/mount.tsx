import { act, fireEvent, render, screen } from '@testing-library/react'
import { StrictMode } from 'react'
import { Surface, basicCatalog, defineCatalog } from 'runwire/a2ui/react'
import { recordingStore } from './helpers.ts'

export function mount(messages, options = {}, props = {}) {
  const recorded = recordingStore(options)
  recorded.store.apply(messages)
  const view = render(<Surface store={recorded.store} surfaceId="s" {...props} />, { wrapper: StrictMode })
  return {
    ...recorded,
    ...view,
    apply: (more) =>
      act(() => {
        recorded.store.apply(more)
      }),
  }
}
export const type = (label, value) => fireEvent.change(screen.getByLabelText(label), { target: { value } })
export const press = (name) => fireEvent.click(screen.getByRole('button', { name }))
export const extend = (...components) => [defineCatalog({ id: 'app', extends: basicCatalog, components })]
