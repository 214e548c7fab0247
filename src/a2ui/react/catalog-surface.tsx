'use client'
import { useMemo, useSyncExternalStore, type CSSProperties, type ReactNode } from 'react'
import { ContentProvider } from '../../markdown/context.js'
import type { Catalog } from '../catalog/catalog.js'
import type { SurfaceOptions } from '../runtime/options.js'
import type { CoreStore } from '../runtime/store.js'
import { isColor, type Messages } from '../wire/messages.js'
import { DEFAULT_LABELS, LabelsContext, StreamingContext, type SurfaceLabels } from './context.js'
import { drawNode } from './node.js'
import { Boundary } from './status.js'
import { useOwnStore } from './use-own-store.js'
import { useSurfaces } from './use-surfaces.js'

export interface SurfaceViewProps {
  /** The surface to draw. Without it, every surface is drawn. */
  surfaceId?: string
  /**
   * Whether more messages may come. A component that is absent shows a placeholder while this is true, and a
   * failure once it is false. Without it, three quiet seconds end the wait.
   */
  streaming?: boolean
  /** Origins, beside the page's own, whose media loads without a click. */
  allowedOrigins?: readonly string[]
  labels?: Partial<SurfaceLabels>
  className?: string
  style?: CSSProperties
}

export type StoreProps = SurfaceViewProps & { store: CoreStore; messages?: undefined }
export type MessagesProps = SurfaceViewProps & SurfaceOptions & { messages: Messages; store?: undefined }
export type CatalogSurfaceProps = StoreProps | (MessagesProps & { catalogs: readonly Catalog[] })

/** The agent's colour, with black or white on it, whichever contrasts more. */
function themeStyle(color: unknown) {
  if (!isColor(color)) return undefined
  const channel = (at: number) => (parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2
  const luminance = 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5)
  return { '--rw-primary': color, '--rw-primary-foreground': luminance > 0.179 ? '#000' : '#fff' }
}

function OneSurface({ store, surfaceId, className, style }: StoreProps & { surfaceId: string }) {
  const readRoot = () => store.getSurface(surfaceId)?.root
  const readColor = () => store.getSurface(surfaceId)?.settings?.theme?.primaryColor
  const root = useSyncExternalStore(store.subscribe, readRoot, readRoot)
  const color = useSyncExternalStore(store.subscribe, readColor, readColor)
  if (!root) return null
  return (
    <div
      className={className ? `rw-a2ui ${className}` : 'rw-a2ui'}
      style={{ ...themeStyle(color), ...style }}
      data-surface-id={surfaceId}
    >
      <Boundary live={root} input={root}>
        {drawNode(root)}
      </Boundary>
    </div>
  )
}

function EverySurface(props: StoreProps) {
  return useSurfaces(props.store).map(({ surfaceId }) => (
    <OneSurface key={surfaceId} {...props} surfaceId={surfaceId} />
  ))
}

/** What the parts of a surface read from above. */
export function SurfaceProviders(props: SurfaceViewProps & { children: ReactNode }) {
  // By content, since an app may write the object inline.
  const given = JSON.stringify(props.labels ?? {})
  const labels = useMemo(
    () => ({ ...DEFAULT_LABELS, ...(JSON.parse(given) as Partial<SurfaceLabels>) }),
    [given],
  )
  return (
    <ContentProvider allowedOrigins={props.allowedOrigins}>
      <LabelsContext.Provider value={labels}>
        <StreamingContext.Provider value={props.streaming}>{props.children}</StreamingContext.Provider>
      </LabelsContext.Provider>
    </ContentProvider>
  )
}

function FromStore(props: StoreProps) {
  const { surfaceId } = props
  return (
    <SurfaceProviders {...props}>
      {surfaceId === undefined ? (
        <EverySurface {...props} />
      ) : (
        <OneSurface {...props} surfaceId={surfaceId} />
      )}
    </SurfaceProviders>
  )
}

function FromMessages({ messages, ...props }: Exclude<CatalogSurfaceProps, StoreProps>) {
  return <FromStore {...props} store={useOwnStore(messages, props)} />
}

/** `<Surface>` with no default components, so that a bundle holds only those in the app's catalogs. */
export function CatalogSurface(props: CatalogSurfaceProps) {
  return props.store ? <FromStore {...props} /> : <FromMessages {...props} />
}
