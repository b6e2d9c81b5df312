import { createRequire } from 'node:module'
import { type Caller, convert } from '@drover/workspace/convert'
import type TurndownService from 'turndown'

/** Runs in a process of its own. */
function render(Turndown: typeof TurndownService, bytes: Buffer, address: string): string {
  const html = bytes.toString()
  const base = /<base\s[^<>]*?href\s*=\s*["']?([^"'\s>]+)/i.exec(html)?.[1]
  const url = (base && URL.parse(base, address)?.href) || address
  const converter = new Turndown({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
  })
  const target = (link: string | null): string | undefined => {
    const resolved = link === null ? null : URL.parse(link, url)
    return resolved && /^(https?|mailto):$/.test(resolved.protocol) ? resolved.href : undefined
  }
  converter.remove((node) => /^(script|style|noscript|template|svg|iframe)$/i.test(node.nodeName))
  converter.addRule('link', {
    filter: ['a', 'img'],
    replacement(content, node) {
      const isImage = node.nodeName === 'IMG'
      const label = (isImage ? (node.getAttribute('alt') ?? '') : content).trim()
      const href = target(node.getAttribute(isImage ? 'src' : 'href'))
      return label && href ? `${isImage ? '!' : ''}[${label}](${href})` : label
    },
  })
  converter.addRule('cell', {
    filter: ['th', 'td'],
    replacement: (content) => ` ${content.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|')} |`,
  })
  converter.addRule('row', {
    filter: 'tr',
    replacement(content, node) {
      const isFirst =
        !node.previousElementSibling &&
        !node.parentNode?.previousSibling?.nodeName.match(/^T(HEAD|BODY)$/)
      return `\n|${content}${isFirst ? `\n|${' --- |'.repeat(node.children.length)}` : ''}`
    },
  })
  converter.addRule('rows', {
    filter: ['thead', 'tbody', 'tfoot'],
    replacement: (content) => content,
  })
  const refresh = /<meta\s(?=[^<>]*refresh)[^<>]*?url\s*=\s*'?([^"'\s>]+)/i.exec(html)?.[1]
  const next = target(refresh?.replaceAll('&amp;', '&') ?? null)
  const markdown = converter.turndown(html)
  return next ? `${markdown}\n\n[A browser may be sent on to ${next}]`.trimStart() : markdown
}

export function toMarkdown(html: string, url: string, caller: Caller): Promise<string> {
  const library = createRequire(import.meta.url).resolve('turndown')
  return convert({ run: render, library, options: url, chunks: [Buffer.from(html)] }, caller)
}
