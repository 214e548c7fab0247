import { button, column, field, text } from '../a2ui/helpers.ts'
import { calls, finish, fragment, sse } from '../model/endpoint.ts'
import { cut } from './support.ts'

export const asks = (args = {}, id = 'ask') => calls([id, 'generate_a2ui', args])

const start = fragment({ index: 0, id: 'render', name: 'render_a2ui', args: '' })
const pieces = (json) => cut(json, [9]).map((args) => fragment({ index: 0, args }))
const ending = [finish('tool_calls'), '[DONE]']

/** A `render_a2ui` call, in small pieces. */
export const renders = (args) =>
  sse(start, pieces(typeof args === 'string' ? args : JSON.stringify(args)), ending)

/** The same, but it stops before each of `marks` until `next()` is called. */
export function rendersSlowly(args, ...marks) {
  const json = JSON.stringify(args)
  const places = [0, ...marks.map((mark) => json.indexOf(mark))]
  const stages = places.map((from, at) => pieces(json.slice(from, places[at + 1])))
  let open
  const next = () =>
    stages.length > 1 ? open.write(sse(stages.shift())) : open.end(sse(stages.shift(), ending))
  function reply(response) {
    open = response.writeHead(200, { 'content-type': 'text/event-stream' })
    open.write(sse(start))
    next()
  }
  return { reply, next }
}

export const signUp = {
  surfaceId: 'sign-up',
  components: [
    column('root', ['title', 'Name', 'Email', 'Join']),
    text('title', 'Join the club'),
    field('Name', '/name'),
    field('Email', '/email'),
    ...button('Join', {
      event: { name: 'join', context: { name: { path: '/name' }, email: { path: '/email' } } },
    }),
  ],
  data: { name: '', email: '' },
}

export const wrong = {
  surfaceId: 'sign-up',
  components: [column('root', ['a']), { id: 'a', component: 'Input' }],
}
