import { forwardRef, type ForwardRefRenderFunction, type HTMLAttributes, type PropsWithoutRef } from 'react'

/** What every part passes on to its element. */
export type PartProps = Omit<HTMLAttributes<HTMLElement>, 'children'>

/** A component that takes `ref` on React 18 as well as 19. */
export const part = <Props, Element = HTMLDivElement>(
  render: ForwardRefRenderFunction<Element, PropsWithoutRef<Props>>,
) => forwardRef<Element, Props>(render)

/** `props` with the part's own class before the caller's. */
export const styled = <Props extends { className?: string | undefined }>(name: string, props: Props) => ({
  ...props,
  className: props.className ? `${name} ${props.className}` : name,
})

/** Call before a focused control removes itself, so that a keyboard user keeps their place. */
export function holdFocus(control: Element): void {
  if (!control.contains(document.activeElement)) return
  control.parentElement?.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true })
}
