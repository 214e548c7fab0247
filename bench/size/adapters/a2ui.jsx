import { A2uiSurface, basicCatalog } from '@a2ui/react/v0_9'
import { MessageProcessor } from '@a2ui/web_core/v0_9'

export const processor = new MessageProcessor([basicCatalog])
export const Surface = ({ id }) => <A2uiSurface surface={processor.model.getSurface(id)} />
