import { ChevronDown, Search } from 'lucide-react'
import {
  type ComponentProps,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useState,
} from 'react'
import {
  TextField as AriaTextField,
  FieldError,
  Input,
  Label,
  Text,
  TextArea,
  type TextFieldProps,
} from 'react-aria-components/TextField'

interface Labelled {
  label: string
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean
  description?: ReactNode
}

/** A text input or, with `rows`, a text area. */
export function TextField({
  label,
  hideLabel,
  description,
  error,
  rows,
  placeholder,
  className = '',
  ...props
}: Labelled &
  Omit<TextFieldProps, 'className'> & {
    error?: string
    rows?: number
    placeholder?: string
    className?: string
  }): ReactNode {
  return (
    <AriaTextField {...props} isInvalid={error ? true : undefined} className={`field ${className}`}>
      <Label className={hideLabel ? 'unseen' : ''}>{label}</Label>
      {rows ? (
        <TextArea rows={rows} placeholder={placeholder} />
      ) : (
        <Input placeholder={placeholder} />
      )}
      {description && <Text slot="description">{description}</Text>}
      <FieldError>{error}</FieldError>
    </AriaTextField>
  )
}

/** The browser's own select, which suits phones best. `options` are values, or values with labels. */
export function Select<Value extends string>({
  label,
  hideLabel,
  description,
  options,
  onChange,
  ...props
}: Labelled &
  Omit<ComponentProps<'select'>, 'onChange'> & {
    options: readonly (Value | readonly [value: Value, label: string])[]
    onChange?(value: Value): void
  }): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'unseen' : undefined}>
        {label}
      </label>
      <span className="with-icon">
        <select {...props} id={id} onChange={({ target }) => onChange?.(target.value as Value)}>
          {options.map((option) => {
            const [value, text] = typeof option === 'string' ? [option, option] : option
            return (
              <option key={value} value={value}>
                {text}
              </option>
            )
          })}
        </select>
        <ChevronDown />
      </span>
      {description && <span slot="description">{description}</span>}
    </div>
  )
}

export function Checkbox({
  children,
  onChange,
  ...props
}: Omit<ComponentProps<'input'>, 'onChange'> & { onChange?(checked: boolean): void }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" {...props} onChange={({ target }) => onChange?.(target.checked)} />
      {children}
    </label>
  )
}

const TYPING_PAUSE_MS = 200

/** Reports its text once the typing pauses. */
export function SearchField({
  label,
  value,
  onChange,
  className = '',
  ...props
}: Omit<ComponentProps<'input'>, 'onChange'> & {
  label: string
  value: string
  onChange(value: string): void
}): ReactNode {
  const [typed, setTyped] = useState<string>()
  const report = useEffectEvent((text: string) => {
    onChange(text)
    setTyped(undefined)
  })
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => report(typed), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <span className={`with-icon ${className}`}>
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        {...props}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
      />
    </span>
  )
}
