import { member } from '../../../json/value.js'
import { Icon as definition } from '../../basic/components.js'
import { toText } from '../../model/coerce.js'
import { defineBasic } from '../define.js'
import { iconPaths } from './icon-paths.js'
import { toWords } from './named.js'

const paths = /* @__PURE__ */ iconPaths()

/** Their `Off` forms are the same outlines, unfilled. */
const FILLED = ['star', 'favorite']

/** Stands in for a name that the catalog lacks. */
const UNKNOWN = 'M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0'

export const Icon = /* @__PURE__ */ defineBasic(definition, ({ props, parent, root, aria }) => {
  const custom = member(props.name, 'svgPath')
  // Models often write Material's names, such as `arrow_back`.
  const name = toText(props.name).replace(/[_-]([a-z])/g, (_, letter: string) => letter.toUpperCase())
  const path = toText(custom ?? member(paths, name) ?? (name && UNKNOWN))
  // An icon that is all of a control has to name it.
  const isControl = parent === 'Button' || parent === 'Modal'
  const label = aria['aria-label'] ?? (isControl ? toWords(custom ? root['data-a2ui-id'] : name) : undefined)
  return (
    <svg
      className="rw-a2ui-icon"
      viewBox="0 0 24 24"
      width="24"
      height="24"
      fill={custom || FILLED.includes(name) ? 'currentColor' : 'none'}
      stroke={custom ? 'none' : 'currentColor'}
      role={label ? 'img' : undefined}
      aria-hidden={!label || undefined}
      {...root}
      {...aria}
      aria-label={label}
    >
      <path d={path} />
    </svg>
  )
})
