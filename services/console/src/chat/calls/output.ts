/** Reads the text that the built-in tools give a model. */

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's escape sequences
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g

/** A command's output without its colours, and with only the last state of each progress bar. */
export function plainTerminal(text: string): string {
  return text
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
}

/** Splits what `read` gives into the file's text, its first line's number and the note after it. */
export function numberedLines(
  output: string,
): { text: string; first: number; note: string } | undefined {
  const first = Number.parseInt(output, 10)
  const all = output.split('\n')
  const end = all.findIndex((line, index) => !line.startsWith(`${first + index}\t`))
  if (end === 0) return undefined
  const lines = all.splice(0, end < 0 ? all.length : end)
  const text = lines.map((line) => line.slice(line.indexOf('\t') + 1)).join('\n')
  return { text, first, note: all.join('\n').trim() }
}
