import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'

const text = { type: 'string' }
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: text,
    cases: text,
    rounds: text,
    seed: text,
    profile: text,
    verbose: { type: 'boolean' },
  },
})

export const options = {
  sections: positionals,
  rounds: Number(values.rounds ?? 3),
  seed: Number(values.seed ?? randomInt(1e6)),
  profile: values.profile,
  verbose: values.verbose,
}

const wantsPeer = (name) => values.peers?.split(',').includes(name) ?? true

/** `--cases` names a workload as `reply`, or at one size as `reply:2000`. */
const wantsCase = ({ workload, size }) =>
  values.cases?.split(',').some((each) => each === workload || each === `${workload}:${size}`) ?? true

/** Whether `--peers` and `--cases` let a case through. */
export const wants = (item) => wantsPeer(item.peer) && (!item.workload || wantsCase(item))

/** In the wide section, `--cases` gives parts of names. */
export const wantsWords = (name) => values.cases?.split(',').some((words) => name.includes(words)) ?? true
