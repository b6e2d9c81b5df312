import { isPlainObject, stringifyJson } from '@drover/contracts/json'
import { type ReactNode, useState } from 'react'
import { TextDiff } from '../text/diff.tsx'
import { parsed } from '../text/format.ts'
import { Checkbox, TextField } from '../ui/fields.tsx'

type Fields = Record<string, unknown>

const rowsFor = (text: string): number => Math.min(24, text.split('\n').length + 1)
const indented = (value: unknown): string => JSON.stringify(value, null, 2)

/** The arguments as lines to compare. Text keeps its own line breaks. */
function linesOf(fields: Fields): string {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : indented(value)}\n`)
    .join('')
}

/** A text area turns every line ending into LF, so text that had CRLF gets it back. */
function withEndingsOf(original: unknown, text: string): string {
  const isCrlf =
    typeof original === 'string' && /\r\n/.test(original) && !/(?<!\r)\n/.test(original)
  return isCrlf ? text.replace(/\r?\n/g, '\r\n') : text
}

interface Props {
  /** The arguments that the agent asked for, as JSON. */
  asked: string
  json: string
  onChange(json: string): void
}

/** Edits each text argument as plain text, or all the arguments as JSON, and shows the changes. */
export function ArgumentsEditor({ asked, json, onChange }: Props): ReactNode {
  const original = parsed(asked) as Fields
  const value = parsed(json)
  const fields = isPlainObject(value) ? value : undefined
  const texts = Object.entries(fields ?? {}).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  )
  const [isJson, setJson] = useState(texts.length === 0)
  const [typed, setTyped] = useState<string>()
  const shown = typed ?? (fields ? indented(fields) : json)
  const common = { className: 'inbox-editor', spellCheck: 'false' }
  return (
    <>
      {isJson ? (
        <TextField
          {...common}
          autoFocus
          label="Arguments"
          rows={rowsFor(shown)}
          value={shown}
          error={fields ? undefined : 'This is not a JSON object yet.'}
          onChange={(text) => {
            setTyped(text)
            onChange(text)
          }}
        />
      ) : (
        texts.map(([name, text], index) => (
          <TextField
            {...common}
            key={name}
            autoFocus={index === 0}
            label={name}
            rows={rowsFor(text)}
            value={text.replaceAll('\r\n', '\n')}
            onChange={(changed) =>
              onChange(stringifyJson({ ...fields, [name]: withEndingsOf(original[name], changed) }))
            }
          />
        ))
      )}
      <Checkbox
        checked={isJson}
        disabled={texts.length === 0}
        onChange={(checked) => {
          setTyped(undefined)
          setJson(checked)
        }}
      >
        Edit all the arguments as JSON
      </Checkbox>
      {fields && linesOf(fields) !== linesOf(original) && (
        <>
          <h3>Allow will run the call with these changes</h3>
          <TextDiff before={linesOf(original)} after={linesOf(fields)} />
        </>
      )}
    </>
  )
}
