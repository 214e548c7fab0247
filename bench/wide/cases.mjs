// A case is { size, prepare, paces?, redis? }, and its name has N for the size. prepare(size, seed, settings) makes the
// input, and gives { setUp, bytes? }: `bytes` where the input does not simply grow with the size. setUp() gives
// { run, check }, of which only run() is timed. `paces: false` marks work that no pace affects.
import { a2uiCases } from './a2ui.mjs'
import { modelCases } from './model.mjs'
import { serverCases } from './server.mjs'
import { threadCases } from './thread.mjs'

export const CASES = { ...threadCases, ...a2uiCases, ...serverCases, ...modelCases }
