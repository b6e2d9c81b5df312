import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import type TurndownService from 'turndown'

interface Job {
  html: string
  url: string
  turndown: string
}

const HEAP_MB = 512
const MAX_THREADS = 4

const threads = new Set<Promise<unknown>>()

/**
 * This function's source text runs in a worker thread, so it must use nothing else from this
 * module.
 */
function convert(Turndown: typeof TurndownService, { html, url }: Job): string {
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
  return converter.turndown(html)
}

const SOURCE = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads')
  const load = process.getBuiltinModule('node:module').createRequire(workerData.turndown)
  parentPort.postMessage((${convert})(load(workerData.turndown), workerData))`

/**
 * Converts HTML in a worker thread. A hostile page can take minutes and gigabytes to convert, and a
 * thread can be stopped and blocks no other call.
 */
export async function toMarkdown(html: string, url: string, signal: AbortSignal): Promise<string> {
  while (threads.size >= MAX_THREADS) await Promise.race(threads)
  signal.throwIfAborted()
  const workerData: Job = {
    html,
    url,
    turndown: createRequire(import.meta.url).resolve('turndown'),
  }
  const worker = new Worker(SOURCE, {
    eval: true,
    workerData,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  })
  const ended: Promise<unknown> = new Promise((resolve) => worker.once('exit', resolve)).then(() =>
    threads.delete(ended),
  )
  threads.add(ended)
  try {
    return (await once(worker, 'message', { signal }))[0]
  } finally {
    void worker.terminate()
  }
}
