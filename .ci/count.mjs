// Prints the closing line from Vitest's JSON report. Arguments: the report's path, Vitest's exit status.
import { readFileSync } from 'node:fs'

const [path, status] = process.argv.slice(2)
const tests = JSON.parse(readFileSync(path, 'utf8')).testResults.flatMap((file) => file.assertionResults)
const notPassed = tests.filter((test) => test.status !== 'passed')
for (const test of notPassed) console.log(`${test.status}: ${test.fullName}`)

// A file that fails to load, or an unhandled rejection, fails the run without failing a test.
const failed = notPassed.length || Number(status !== '0')
console.log(`${tests.length - notPassed.length} passed, ${failed} failed`)
process.exitCode = failed > 0 ? 1 : 0
