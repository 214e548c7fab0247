import * as core from '@a2ui/web_core/v0_9'
import * as basic from '@a2ui/web_core/v0_9/basic_catalog'
import { a2uiAdapter } from '../a2ui.mjs'

// The version that @a2ui/react depends on.
export const create = a2uiAdapter(core, basic)
