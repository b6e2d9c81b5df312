import { createElement, Fragment, type ReactNode, useEffect, useMemo } from 'react'
import { Store, useStore } from '../ui/store.ts'
import type { Highlighter, Span } from './highlight.ts'
import './code.css'

/** Longer code stays plain, because highlighting it would stall the page. */
const HIGHLIGHT_CHARS = 40_000

/** Characters that draw nothing, or that reorder the text around them. A CRLF is not one. */
const INVISIBLE = /(\r(?!\n|$)|[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}]--[\t\n\r]])/v

const loaded = new Store<ReadonlyMap<string, Highlighter>>(new Map())

async function load(language: string): Promise<void> {
  const highlighter = await (await import('./highlight.ts')).highlighterOf(language)
  if (highlighter && !loaded.get().has(language))
    loaded.set(new Map(loaded.get()).set(language, highlighter))
}

/** Passes children as separate arguments, so that React needs no keys. */
export function nodes(children: readonly ReactNode[]): ReactNode {
  return createElement(Fragment, null, ...children)
}

/** Text in which every invisible character is shown by its code, so it reads as it will run. */
export function Exact({ text }: { text: string }): ReactNode {
  return text.split(INVISIBLE).map((piece, key) => {
    if (key % 2 === 0) return piece
    const code = piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')
    return createElement('mark', { key, className: 'invisible-character' }, `U+${code}`)
  })
}

/** The language of a file, as `Code` takes it. */
export function languageOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1).toLowerCase()
}

/** The spans of each line. They are plain until the highlighter has loaded. */
export function useSpans(text: string, language: string | undefined): Span[][] {
  const wanted = text.length <= HIGHLIGHT_CHARS ? language : undefined
  const highlighter = useStore(loaded).get(wanted ?? '')
  useEffect(() => {
    // While it cannot be fetched, code stays plain.
    if (wanted && !highlighter) load(wanted).catch(console.warn)
  }, [wanted, highlighter])
  return useMemo(
    () => highlighter?.(text) ?? text.split('\n').map((line) => [{ text: line }]),
    [text, highlighter],
  )
}

/** One line of code. */
export function drawSpans(spans: readonly Span[], exact = false): ReactNode {
  return spans.map(({ text, className }, key) =>
    createElement('span', { key, className }, exact ? <Exact text={text} /> : text),
  )
}
