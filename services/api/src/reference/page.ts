import type { OpenApi, Operation } from './openapi.ts'

const STYLE = `:root{color-scheme:light dark;font:15px/1.5 system-ui,sans-serif}body{max-width:56rem;margin:2rem auto;padding:0 1rem}
details{border-top:1px solid #8884;padding:.5rem 0}summary{cursor:pointer}code,pre{font:13px ui-monospace,monospace}b{display:inline-block;width:4.2rem}
pre{background:#8881;padding:.75rem;overflow:auto;max-height:24rem}h3{font-size:1em;margin:1rem 0 .25rem}`

const escapeHtml = (value: string): string =>
  value.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`)

function schemas(title: string, content: Record<string, { schema: object }> = {}): string {
  const blocks = Object.values(content).map(
    ({ schema }) => `<pre tabindex="0">${escapeHtml(JSON.stringify(schema, null, 2))}</pre>`,
  )
  return `<h3>${escapeHtml(title)}</h3>${blocks.join('')}`
}

function section(
  path: string,
  method: string,
  { summary = '', description = '', parameters = [], requestBody, responses }: Operation,
): string {
  const listed = parameters.map(
    (parameter) =>
      `<li><code>${escapeHtml(parameter.name)}</code> (${parameter.in}) ${escapeHtml(parameter.description ?? '')}</li>`,
  )
  const replies = Object.entries(responses).flatMap(([status, { content }]) =>
    status === 'default' ? [] : schemas(`Reply ${status}`, content),
  )
  return `<details><summary><code><b>${method.toUpperCase()}</b>${escapeHtml(path)}</code> — ${escapeHtml(summary)}</summary>
<p>${escapeHtml(description.replaceAll('`', ''))}</p><ul>${listed.join('')}</ul>${requestBody ? schemas('Body', requestBody.content) : ''}${replies.join('')}</details>`
}

/** Renders the document as one HTML page, with no script. */
export function referencePage({ paths }: OpenApi): string {
  const sections = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => section(path, method, operation)),
  )
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Drover API</title><style>${STYLE}</style>
<main><h1>Drover API</h1><p>Send <code>Authorization: Bearer KEY</code>. Errors are RFC 9457 problems with a stable <code>code</code>.
The same as <a href="/openapi.json">OpenAPI 3.1</a>.</p>${sections.join('\n')}</main></html>`
}
