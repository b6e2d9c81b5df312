import type { OpenApi, Operation } from './openapi.ts'

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.55 system-ui, sans-serif }
body { margin: 2rem auto 6rem; max-width: 56rem; overflow-wrap: anywhere; padding: 0 1rem }
a, b { color: light-dark(#1f6b49, #74c9a0) }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem }
h2 { margin: 2.5rem 0 0 } h2 + p { margin-top: 0 }
h3 { font-size: 1em; margin: 1rem 0 .25rem }
code, pre { font: 13px/1.5 ui-monospace, monospace }
pre { background: #8881; border-radius: 6px; max-height: 24rem; overflow: auto; padding: .75rem }
summary { cursor: pointer; padding: .25rem 0 }
section > details { border-top: 1px solid #8884; padding: .25rem 0 }
summary > code { float: right; line-height: 1.8 }
@media (width < 52rem) { summary > code { display: block; float: none } }`

const escapeHtml = (value: string): string =>
  value.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`)
const prose = (text = ''): string => escapeHtml(text).replace(/`([^`]+)`/g, '<code>$1</code>')
const block = (text: string): string => `<pre tabindex="0">${escapeHtml(text)}</pre>`
const anchorOf = (group: string): string => escapeHtml(group.toLowerCase().replaceAll(' ', '-'))

function schemas(title: string, content: Record<string, { schema: object }> = {}): string[] {
  return Object.values(content).map(
    ({ schema }) =>
      `<details><summary>${title}</summary>${block(JSON.stringify(schema, null, 2))}</details>`,
  )
}

function route(path: string, method: string, operation: Operation): string {
  const { summary, description, parameters = [], requestBody, responses } = operation
  const listed = parameters.map(
    (parameter) =>
      `<li><code>${escapeHtml(parameter.name)}</code> (${parameter.in}) ${prose(parameter.description)}</li>`,
  )
  const shapes = [
    ...schemas('Schema of the body', requestBody?.content),
    ...Object.entries(responses).flatMap(([status, { content }]) =>
      status === 'default' ? [] : schemas(`Schema of the reply ${status}`, content),
    ),
  ]
  // The page opens on the request that a newcomer needs first.
  return `<details${path === '/v1/runs' ? ' open' : ''}>
<summary>${prose(summary)} <code><b>${method.toUpperCase()}</b> ${escapeHtml(path)}</code></summary>
<p>${prose(description)}</p>${block(operation['x-codeSamples'][0].source)}
<h3>Parameters</h3><ul>${listed.join('')}</ul>${shapes.join('')}</details>`
}

/** Renders the document as one HTML page, with no script. */
export function referencePage({ paths, tags }: OpenApi): string {
  const groups = new Map(tags.map(({ name, description }) => [name, { description, routes: '' }]))
  for (const [path, methods] of Object.entries(paths))
    for (const [method, operation] of Object.entries(methods)) {
      const [name] = operation.tags
      const { description, routes = '' } = groups.get(name) ?? {}
      groups.set(name, { description, routes: routes + route(path, method, operation) })
    }
  const used = [...groups].filter(([, { routes }]) => routes)
  const links = used.map(([name]) => `<a href="#${anchorOf(name)}">${escapeHtml(name)}</a>`)
  const sections = used.map(
    ([name, { description, routes }]) =>
      `<section id="${anchorOf(name)}"><h2>${escapeHtml(name)}</h2><p>${prose(description)}</p>${routes}</section>`,
  )
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Drover API</title><style>${STYLE}</style>
<main><h1>Drover API</h1><p>To run an example, set <code>DROVER_URL</code> to this server's address, <code>DROVER_API_KEY</code> to a key, and any variable in its path.
Errors are RFC 9457 problems with a stable <code>code</code>. This page is also an <a href="/openapi.json">OpenAPI 3.1 document</a>.</p>
<nav>${links.join('')}</nav>${sections.join('\n')}</main></html>`
}
