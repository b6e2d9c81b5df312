import { Ellipsis, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  type MenuItemProps,
  MenuTrigger,
  Popover,
} from 'react-aria-components/Menu'
import { IconButton } from './button.tsx'

/** A menu of actions, behind `trigger` or else behind three dots that are named `label`. */
export function Menu({
  label,
  trigger,
  children,
}: {
  label: string
  trigger?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <MenuTrigger>
      {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      <Popover placement="bottom end" offset={4}>
        <AriaMenu className="menu" aria-label={label}>
          {children}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  )
}

export function MenuItem({
  icon: Icon,
  danger,
  children,
  ...props
}: Omit<MenuItemProps, 'children'> & {
  icon?: LucideIcon
  danger?: boolean
  children: string
}): ReactNode {
  return (
    <AriaMenuItem
      {...props}
      className="menu-item"
      textValue={children}
      data-tone={danger ? 'danger' : undefined}
    >
      {Icon && <Icon />}
      {children}
    </AriaMenuItem>
  )
}
