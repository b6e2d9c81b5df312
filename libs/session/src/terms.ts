/**
 * Splits text into the terms that are indexed and searched for. It needs no dictionary and nothing
 * from PostgreSQL, so it treats every language alike in a database of any locale.
 */

const MAX_TERM_LENGTH = 64

/** Scripts in which words are not separated by spaces. Korean attaches particles to its words. */
const SYLLABIC = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}\p{sc=Yi}ー`
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`
const LETTER = String.raw`[\p{L}\p{M}\p{N}]`
const RUN = new RegExp(
  [
    `([[${SYLLABIC}]&&${LETTER}]+)`,
    `([[${UNSPACED}]&&${LETTER}]+)`,
    `[${LETTER}--[${SYLLABIC}${UNSPACED}]]+`,
    String.raw`\p{Extended_Pictographic}`,
  ].join('|'),
  'gv',
)

/** Accents, Hebrew and Arabic vowel marks, and invisible characters. People often leave them out. */
const OPTIONAL =
  /[\u0300-\u036f]|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]|[\u064b-\u065f\u0670]|\u0640|(?!\u200b)\p{Default_Ignorable_Code_Point}/gu

/** Going through upper case also turns ß into ss, and the Turkish ı into i. */
function normalise(text: string): string {
  if (/^[\0-\x7f]*$/.test(text)) return text.toLowerCase()
  const caseless = text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase()
  return caseless.replaceAll('ς', 'σ').replace(OPTIONAL, '').normalize('NFC')
}

/** A run with no spaces gives every sequence of 2 or 3 characters and, with `shorter`, of fewer. */
function termsOf(text: string, shorter: boolean): Set<string> {
  const terms = new Set<string>()
  for (const [run, syllabic, unspaced] of normalise(text).matchAll(RUN)) {
    if (!syllabic && !unspaced) {
      terms.add(run.slice(0, MAX_TERM_LENGTH).toWellFormed())
      continue
    }
    const characters = [...run]
    const longest = Math.min(syllabic ? 2 : 3, characters.length)
    for (let size = shorter ? 1 : longest; size <= longest; size++)
      for (let at = 0; at + size <= characters.length; at++)
        terms.add(characters.slice(at, at + size).join(''))
  }
  return terms
}

/** The terms that a text is found by. None holds a space, a quote or a backslash. */
export function termsIn(text: string): Set<string> {
  return termsOf(text, true)
}

/** The terms that a text must have to match a query. */
export function termsWanted(query: string): string[] {
  return [...termsOf(query, false)]
}

/** Cuts a text into pieces of about `size`, so that each of its terms is whole in some piece. */
export function* piecesOf(text: string, size: number): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const gap = text.slice(start + size, start + 2 * size).search(/[\s,.、。，]/)
    const isLast = gap < 0 && start + 2 * size >= text.length
    const end = isLast ? text.length : start + size + Math.max(gap, 0)
    yield text.slice(start, gap < 0 ? end + 2 * MAX_TERM_LENGTH : end)
    start = end
  }
}
