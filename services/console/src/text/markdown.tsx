import { Lexer, type MarkedToken, type Token } from 'marked'
import { createElement, memo, type ReactNode } from 'react'
import { Code } from './code.tsx'
import { nodes } from './spans.tsx'
import { TextTable } from './table.tsx'
import './text.css'

/** Longer text is shown unformatted, because the lexer takes quadratic time on some inputs. */
const MAX_CHARS = 100_000

const template = document.createElement('template')

/** Only the entity itself reaches the parser. In an attribute, an unknown one stays as it is. */
function decodeEntities(text: string): string {
  return text.replace(/&#?[a-z\d]{1,32};/gi, (entity) => {
    template.innerHTML = `<i title="${entity}"></i>`
    return (template.content.firstChild as HTMLElement).title
  })
}

function link(href: string, label: ReactNode): ReactNode {
  if (!/^(https?|mailto):/i.test(href)) return label
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" title={href}>
      {label}
    </a>
  )
}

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
      return <p data-heading={Math.min(token.depth, 3)}>{inner(token.tokens)}</p>
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return createElement(token.type, null, inner(token.tokens))
    case 'hr':
    case 'br':
      return createElement(token.type)
    case 'code':
      return <Code text={token.text} language={token.lang?.split(/\s/, 1)[0]?.toLowerCase()} full />
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      // In a bare URL, `&copy;` is part of the address.
      if (!token.raw.startsWith('[')) return link(token.href, token.text)
      return link(decodeEntities(token.href), inner(token.tokens))
    case 'image':
      return link(decodeEntities(token.href), decodeEntities(`Image: ${token.text || token.href}`))
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.ordered ? token.start : undefined },
        inner(token.items),
      )
    case 'list_item':
      return <li>{inner(token.tokens)}</li>
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'table':
      return (
        <TextTable
          align={token.align}
          columns={token.header.map((cell) => inner(cell.tokens))}
          rows={token.rows.map((row) => row.map((cell) => inner(cell.tokens)))}
        />
      )
    case 'text':
      return token.tokens ? inner(token.tokens) : decodeEntities(token.raw)
    case 'escape':
      return token.text
    case 'html':
      if (token.block) return <p className="markdown-markup">{token.raw.trimEnd()}</p>
      // A table's cell has no other way to break a line.
      return /^<br\s*\/?>$/i.test(token.raw) ? <br /> : token.raw
  }
}

function lex(text: string): Token[] | undefined {
  try {
    return text.length > MAX_CHARS ? undefined : new Lexer({ gfm: true, breaks: true }).lex(text)
  } catch {
    // Thousands of levels of nesting overflow the stack.
    return undefined
  }
}

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const tokens = lex(text)
  return <div className="markdown">{tokens ? inner(tokens) : <Code text={text} />}</div>
})
