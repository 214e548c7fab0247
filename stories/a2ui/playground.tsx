import { useMemo, useState } from 'react'
import { validate } from 'runwire/a2ui'
import { Surface } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'
import './playground.css'

function Log({ title, lines }: { title: string; lines: string[] }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {lines.length === 0 ? <p>None</p> : lines.map((line, index) => <pre key={index}>{line}</pre>)}
    </section>
  )
}

/** Draws pasted A2UI of any version, as JSON or JSONL, and shows its faults and what it would send back. */
export function Playground({ initial }: { initial: string }) {
  const [source, setSource] = useState(initial)
  const [sent, setSent] = useState<string[]>([])
  const issues = useMemo(() => validate(source, { warnings: true }), [source])
  return (
    <div className="a2ui-playground">
      <label>
        A2UI messages
        <textarea
          value={source}
          spellCheck={false}
          onChange={(event) => {
            setSource(event.target.value)
            setSent([])
          }}
        />
      </label>
      <div>
        <Surface
          messages={source}
          streaming={false}
          onMessage={(message) => setSent((lines) => [...lines, JSON.stringify(message, null, 2)])}
        />
        <Log
          title="Errors"
          lines={issues.map(({ code, path, message }) => `${code} at ${path}\n${message}`)}
        />
        <Log title="Sent to the agent" lines={sent} />
      </div>
    </div>
  )
}
