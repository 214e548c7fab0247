'use client'
import { Component, useContext, useEffect, useState, type ReactNode } from 'react'
import type { LiveNode } from '../runtime/live-node.js'
import { quote } from '../wire/issues.js'
import { messageOf } from '../wire/messages.js'
import { LabelsContext, StreamingContext } from './context.js'

/** Where the app does not say whether the stream has ended, this much silence does. */
const QUIET_MS = 3_000

export function Placeholder() {
  const { loading } = useContext(LabelsContext)
  return (
    <span className="rw-a2ui-placeholder">
      <span className="rw-a2ui-unseen">{loading}</span>
    </span>
  )
}

export function Failure({ children }: { children?: ReactNode }) {
  const { failed } = useContext(LabelsContext)
  return (
    <span className="rw-a2ui-failure" role="alert">
      <strong>{failed}</strong> {children}
    </span>
  )
}

/** A failure that the renderer found, and so must report itself. */
export function ReportedFailure({ live, code, message }: { live: LiveNode; code: string; message: string }) {
  useEffect(() => live.surface.reportOnce(code, message), [live, code, message])
  return <Failure>{message}</Failure>
}

/** A component that has not arrived: a placeholder while it still may, and then a failure. */
export function Missing({ live }: { live: LiveNode }) {
  const streaming = useContext(StreamingContext)
  const [quiet, setQuiet] = useState(false)
  useEffect(() => {
    if (streaming !== undefined) return
    let timer = setTimeout(function look() {
      const left = live.surface.updatedAt + QUIET_MS - Date.now()
      if (left > 0) timer = setTimeout(look, left)
      else setQuiet(true)
    }, QUIET_MS)
    return () => clearTimeout(timer)
  }, [live, streaming])

  if (streaming ?? !quiet) return <Placeholder />
  return (
    <ReportedFailure
      live={live}
      code="MISSING_COMPONENT"
      message={`Component ${quote(live.node.id)} never arrived.`}
    />
  )
}

interface BoundaryProps {
  live: LiveNode
  /** When this changes, the view gets another try. */
  input: unknown
  children: ReactNode
}

interface BoundaryState {
  input?: unknown
  message?: string
}

/** Keeps an exception in a view to its own node. */
export class Boundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = {}

  static getDerivedStateFromProps({ input }: BoundaryProps, state: BoundaryState): BoundaryState | null {
    return input === state.input ? null : { input, message: undefined }
  }

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { message: messageOf(error) }
  }

  override render() {
    const { live, children } = this.props
    const { message } = this.state
    if (message === undefined) return children
    return (
      <ReportedFailure
        live={live}
        code="RENDER_FAILED"
        message={`Component ${quote(live.node.id)}: ${message}`}
      />
    )
  }
}
