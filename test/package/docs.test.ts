import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const read = (path) => readFileSync(path, 'utf8')

it('every code sample compiles', () => {
  const folder = resolve('node_modules/.cache', `samples-${process.pid}`)
  mkdirSync(folder, { recursive: true })
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const files = pages.flatMap((page) =>
    [...read(page).matchAll(/^```(tsx?)\n([^]*?)^```/gm)].map(([, language, code], index) => {
      const file = `${page.replace(/\W/g, '-')}-${index + 1}.${language}`
      writeFileSync(join(folder, file), `${code}\nexport {}\n`)
      return file
    }),
  )
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: resolve('test/types/tsconfig.json'), files, include: [] }),
  )
  const { stdout, status } = spawnSync('npx', ['tsc', '-p', folder], { encoding: 'utf8' })
  expect(files.length).toBeGreaterThan(pages.length)
  expect([stdout, status]).toEqual(['', 0])
}, 180_000)

it('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/```[^]*?```|`.*?`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page
        return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

it('the errors page has every code that a thread can report', () => {
  const sources = ['src/thread', 'src/transport'].flatMap((folder) =>
    readdirSync(folder).map((name) => read(join(folder, name))),
  )
  const reported = [...sources.join('').matchAll(/code: '([\w-]+)'/g)]
  const rules = [...read('src/protocol/diagnostics.ts').matchAll(/^ {2}'?([\w-]+)'?: '/gm)]
  expect(rules.length).toBeGreaterThan(20)
  for (const [, code] of [...reported, ...rules]) expect(read('docs/errors.md')).toContain(`| \`${code}\``)
})
