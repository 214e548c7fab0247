import { readSse } from '../read-sse.mjs'

/** An adapter for one version of @a2ui/web_core: one subscriber on the data model, nothing bound. */
export const a2uiAdapter =
  ({ MessageProcessor, Catalog }, { BASIC_COMPONENTS, BASIC_FUNCTIONS }, catalog) =>
  ({ workload, fetch, notify }) => {
    const { catalogId } = workload.events[0].createSurface
    const processor = new MessageProcessor([
      catalog ?? new Catalog(catalogId, BASIC_COMPONENTS, BASIC_FUNCTIONS),
    ])
    processor.onSurfaceCreated((surface) => surface.dataModel.subscribe('/', notify))
    return {
      run: async () => readSse(await fetch(), (message) => processor.processMessages([message])),
      result: () => ({ state: processor.model.getSurface('list').dataModel.get('/') }),
    }
  }
