'use client'
import { DEFAULT_CATALOGS } from '../basic/catalog.js'
import { basicCatalog } from './basic/catalog.js'
import { CatalogSurface, type MessagesProps, type StoreProps } from './catalog-surface.js'
import { FallbackContext } from './context.js'

export type SurfaceProps = StoreProps | MessagesProps

/** Draws A2UI, from a `store` or straight from `messages`. A component with no view gets the basic one of its name. */
export function Surface(props: SurfaceProps) {
  return (
    <FallbackContext.Provider value={basicCatalog.components}>
      {props.store ? (
        <CatalogSurface {...props} />
      ) : (
        <CatalogSurface {...props} catalogs={props.catalogs ?? DEFAULT_CATALOGS} />
      )}
    </FallbackContext.Provider>
  )
}
