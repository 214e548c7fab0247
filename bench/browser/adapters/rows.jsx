import { memo } from 'react'

const Row = memo(({ message }) => (
  <div>
    {message.content && <p>{message.content}</p>}
    {message.toolCalls?.map((call) => (
      <p key={call.id}>{call.function.arguments}</p>
    ))}
  </div>
))

/** AG-UI messages as plain text in memoised rows. */
export const rows = (messages) => messages.map((m) => m.role !== 'tool' && <Row key={m.id} message={m} />)
