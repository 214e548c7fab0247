import * as core from 'a2ui-web-core-latest/v0_9'
import * as basic from 'a2ui-web-core-latest/v0_9/basic_catalog'
import { a2uiAdapter } from '../a2ui.mjs'

export const create = a2uiAdapter(core, basic, basic.basicCatalog)
