import { Lexer, type MarkedToken, type Token } from 'marked'
import { createElement, Fragment, memo, type ReactNode } from 'react'
import { Code } from './code.tsx'

/** Longer text is shown unformatted, because the lexer takes quadratic time on some inputs. */
const MAX_CHARS = 100_000

function link(href: string, label: ReactNode): ReactNode {
  if (!/^(https?|mailto):/i.test(href)) return label
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" title={href}>
      {label}
    </a>
  )
}

/** Passes children as separate arguments, so that React needs no keys. */
const nodes = (children: ReactNode[]): ReactNode => createElement(Fragment, null, ...children)
const inner = (tokens: Token[] = []): ReactNode =>
  nodes(tokens.map((token) => draw(token as MarkedToken)))

/**
 * Builds React elements, never raw HTML. Markup in the text stays text, and an image becomes a
 * link, so it loads only if the user opens it.
 */
function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'paragraph':
      return <p>{inner(token.tokens)}</p>
    case 'heading':
      return <p className={`heading level-${Math.min(token.depth, 3)}`}>{inner(token.tokens)}</p>
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return createElement(token.type, null, inner(token.tokens))
    case 'hr':
    case 'br':
      return createElement(token.type)
    case 'code':
      return <Code text={token.text} />
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      return link(token.href, inner(token.tokens))
    case 'image':
      return link(token.href, `Image: ${token.text || token.href}`)
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined },
        inner(token.items),
      )
    case 'list_item':
      return <li>{inner(token.tokens)}</li>
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'table':
      return (
        <Table
          columns={token.header.map((cell) => inner(cell.tokens))}
          rows={token.rows.map((row) => row.map((cell) => inner(cell.tokens)))}
        />
      )
    case 'text':
      return token.tokens ? inner(token.tokens) : token.text
    case 'escape':
      return token.text
    default:
      return token.raw
  }
}

export function Table({ columns, rows }: { columns: ReactNode[]; rows: ReactNode[][] }): ReactNode {
  const row = (cells: ReactNode[], cell: 'th' | 'td'): ReactNode => (
    <tr>{nodes(cells.map((content) => createElement(cell, null, content)))}</tr>
  )
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div className="table" tabIndex={0}>
      <table>
        <thead>{row(columns, 'th')}</thead>
        <tbody>{nodes(rows.map((cells) => row(cells, 'td')))}</tbody>
      </table>
    </div>
  )
}

function lex(text: string): Token[] | undefined {
  try {
    return text.length > MAX_CHARS ? undefined : new Lexer({ gfm: true }).lex(text)
  } catch {
    // Thousands of levels of nesting overflow the stack.
    return undefined
  }
}

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const tokens = lex(text)
  return <div className="markdown">{tokens ? inner(tokens) : <Code text={text} />}</div>
})
