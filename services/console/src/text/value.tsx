import { isPlainObject } from '@drover/contracts/json'
import { createElement, type ReactNode } from 'react'
import { Code } from './code.tsx'
import { useLimited } from './limited.tsx'
import { Exact, nodes } from './spans.tsx'
import { TextTable } from './table.tsx'
import './text.css'

const SHOWN_ITEMS = 100
const TABLE_COLUMNS = 6
/** Deeper nesting leaves no room for the values. */
const MAX_DEPTH = 6

interface Props<Shape> {
  value: Shape
  depth: number
}

const isNested = (value: unknown): boolean => Array.isArray(value) || isPlainObject(value)
const isBlock = (value: unknown): boolean => typeof value === 'string' && value.includes('\n')

/** The keys that all the items share, if they are flat records that fit a table. */
function columnsOf(items: unknown[]): string[] | undefined {
  const columns = isPlainObject(items[0]) ? Object.keys(items[0]) : []
  const fits = (item: unknown): boolean =>
    isPlainObject(item) &&
    Object.keys(item).length === columns.length &&
    columns.every((key) => Object.hasOwn(item, key) && !isNested(item[key]) && !isBlock(item[key]))
  return columns.length > 0 && columns.length <= TABLE_COLUMNS && items.every(fits)
    ? columns
    : undefined
}

function Fields({ value, depth }: Props<Record<string, unknown>>): ReactNode {
  const [fields, more] = useLimited(Object.entries(value), SHOWN_ITEMS, 'field')
  return (
    <>
      <dl className="value-fields">
        {fields.map(([name, item]) => (
          <div key={name} data-wide={isNested(item) || isBlock(item) || undefined}>
            <dt>
              <Exact text={name} />
            </dt>
            <dd>
              <Value value={item} depth={depth + 1} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  )
}

function Items({ value, depth }: Props<unknown[]>): ReactNode {
  const [items, more] = useLimited(value, SHOWN_ITEMS, 'item')
  const draw = (item: unknown) => createElement(Value, { value: item, depth: depth + 1 })
  const columns = value.length > 1 && columnsOf(value)
  return (
    <>
      {columns ? (
        <TextTable
          columns={columns.map((text) => createElement(Exact, { text }))}
          rows={(items as Record<string, unknown>[]).map((item) =>
            columns.map((key) => draw(item[key])),
          )}
        />
      ) : (
        <ul className="value-items">
          {nodes(items.map((item) => createElement('li', null, draw(item))))}
        </ul>
      )}
      {more}
    </>
  )
}

/** Any JSON value, as labelled fields, lists and tables. Invisible characters are shown. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }): ReactNode {
  if (typeof value === 'string') {
    if (value === '') return <span className="value-empty">empty text</span>
    if (isBlock(value)) return <Code text={value} full exact />
    return (
      <span className="value-text">
        <Exact text={value} />
      </span>
    )
  }
  if (!isNested(value)) return <span className="value-literal">{String(value)}</span>
  if (Object.keys(value as object).length === 0) return <span className="value-empty">none</span>
  if (depth >= MAX_DEPTH) return <Code language="json" text={JSON.stringify(value)} full exact />
  return Array.isArray(value) ? (
    <Items value={value} depth={depth} />
  ) : (
    <Fields value={value as Record<string, unknown>} depth={depth} />
  )
}
