'use client'
import { createContext } from 'react'
import type { Catalog } from '../catalog/catalog.js'

/** The few words that a surface shows of its own. */
export interface SurfaceLabels {
  close: string
  filter: string
  noMatches: string
  loading: string
  retrying: string
  failed: string
  details: string
}

export const DEFAULT_LABELS: SurfaceLabels = {
  close: 'Close',
  filter: 'Filter',
  noMatches: 'No matches',
  loading: 'Loading…',
  retrying: 'Trying again…',
  failed: 'This could not be shown',
  details: 'Details',
}

export const LabelsContext = /* @__PURE__ */ createContext(DEFAULT_LABELS)

/** Whether more messages may come, or `undefined` if the app does not say. */
export const StreamingContext = /* @__PURE__ */ createContext<boolean | undefined>(undefined)

/** Where a component with no view of its own finds one, by name. */
export const FallbackContext = /* @__PURE__ */ createContext<Catalog['components'] | undefined>(undefined)
