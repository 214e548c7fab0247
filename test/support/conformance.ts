import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { describeIf } from './needs.ts'

/** A path in the public test data, which is read in place and is no part of this repository. */
export const conformancePath = (...parts) =>
  resolve(import.meta.dirname, '../../../shared/conformance', ...parts)

/** Read the data inside the suite's body, which does not run where the folder is absent. */
export const describeConformance = describeIf(
  existsSync(conformancePath()),
  'the public test data is not at ../shared/conformance',
)
