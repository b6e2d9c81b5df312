import type { ComponentProps, ReactNode } from 'react'

/** A named part of a page that scrolls. It takes the focus, so the keyboard can scroll it too. */
export function ScrollRegion({
  label,
  ...props
}: ComponentProps<'section'> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
  return <section {...props} aria-label={label} tabIndex={0} />
}
