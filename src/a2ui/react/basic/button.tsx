import { Button as definition } from '../../basic/components.js'
import { defineBasic } from '../define.js'

export const Button = /* @__PURE__ */ defineBasic(
  definition,
  ({ props, checks, valid, pending, root, aria }) => (
    <button
      type="button"
      className="rw-a2ui-button"
      data-variant={props.variant}
      disabled={!valid}
      // A disabled button would lose the focus, so a pending one only says that it is.
      aria-disabled={pending || undefined}
      aria-busy={pending || undefined}
      title={checks.map(({ message }) => message).join('\n') || undefined}
      onClick={() => props.action()}
      {...root}
      {...aria}
    >
      {props.child}
    </button>
  ),
)
