import { useRef } from 'react'
import { readSse } from '../../read-sse.mjs'

const flex = (flexDirection) => ({ display: 'flex', flexDirection, gap: 10 })

// Not a renderer: static rows, whose text nodes are written directly. What reading, layout and paint alone cost.
export function App({ workload, url, handle }) {
  const list = useRef()
  handle.send = async () =>
    readSse(await fetch(url, { method: 'POST' }), ({ updateDataModel: { path, value } }) => {
      list.current.children[path.split('/')[2]].lastChild.firstChild.data = value
    })
  return (
    <div ref={list} style={flex('column')}>
      {workload.events[2].updateDataModel.value.rows.map((row, index) => (
        <div key={index} style={flex('row')}>
          {Object.entries(row).map(([key, text]) => (
            <span key={key}>{text}</span>
          ))}
        </div>
      ))}
    </div>
  )
}
