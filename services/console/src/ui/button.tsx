import { Check, Copy, type LucideIcon } from 'lucide-react'
import { type ReactNode, type Ref, useState } from 'react'
import { Button as AriaButton, type ButtonProps } from 'react-aria-components/Button'
import { Tooltip, TooltipTrigger } from 'react-aria-components/Tooltip'

interface Props extends Omit<ButtonProps, 'className' | 'children'> {
  variant?: 'primary' | 'danger' | 'quiet'
  icon?: LucideIcon
  className?: string
  children?: ReactNode
  ref?: Ref<HTMLButtonElement>
}

/** React Aria's own pending state leaves an announcement that refers to a button that may be gone. */
const PENDING = { 'aria-disabled': true, onPress: undefined, type: 'button' } as const

/** While `isPending`, it ignores presses but keeps its size and the focus. */
export function Button({
  variant,
  icon: Icon,
  className,
  isPending,
  children,
  ...props
}: Props): ReactNode {
  return (
    <AriaButton
      {...props}
      {...(isPending && PENDING)}
      className={['button', variant, className].filter(Boolean).join(' ')}
    >
      {Icon && <Icon />}
      {children}
    </AriaButton>
  )
}

/** A button with only an icon. `label` is its name and its tooltip. */
export function IconButton({
  label,
  className = '',
  ...props
}: Props & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <TooltipTrigger delay={700} closeDelay={0}>
      <Button variant="quiet" aria-label={label} {...props} className={`icon ${className}`} />
      <Tooltip className="tooltip" offset={6}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  )
}

/** Pages that are not served over TLS have no clipboard, and so get no button. */
export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  if (!isSecureContext) return null
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text)
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  return (
    <IconButton icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onPress={copy} />
  )
}
