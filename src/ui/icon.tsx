const CIRCLE = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z'
const THUMB =
  'M7.5 11v9H4v-9h3.5Zm0 0L11.5 4c1.7 0 2.6 1.3 2.3 3L13.3 10H18a2 2 0 0 1 2 2.4l-1.2 6a2 2 0 0 1-2 1.6H7.5'

const PATHS = {
  up: 'M12 19V5m-6 6 6-6 6 6',
  down: 'M12 5v14m-6-6 6 6 6-6',
  next: 'm9.5 6 6 6-6 6',
  previous: 'm14.5 6-6 6 6 6',
  stop: 'M7.5 7.5h9v9h-9Z',
  plus: 'M12 5v14M5 12h14',
  close: 'm7 7 10 10M17 7 7 17',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2Zm4-3a2 2 0 0 0-2-2H6a2 2 0 0 0-2 2v7a2 2 0 0 0 2 2',
  edit: 'm4 20 1-4.5L16 4.5a2.47 2.47 0 0 1 3.5 3.5l-11 11L4 20ZM14 6.5l3.5 3.5',
  redo: 'M19.5 14a7.8 7.8 0 1 1-1.6-7L20 9.5m0-5v5h-5',
  good: THUMB,
  bad: THUMB,
  file: 'M13.5 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8.5L13.5 3Zm0 0v5.5H19',
  running: 'M12 3a9 9 0 1 0 9 9',
  done: `${CIRCLE}m-3.7 9.3 2.6 2.6 4.8-5.3`,
  failed: `${CIRCLE}m0 4.5V13m0 3.3v.2`,
  waiting: `${CIRCLE}m0 4.5V12l3 2`,
  denied: `${CIRCLE}M5.8 5.8l12.4 12.4`,
  unfinished: `${CIRCLE}m-3.5 9h7`,
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="rw-icon" data-icon={name} viewBox="0 0 24 24" width="16" height="16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
