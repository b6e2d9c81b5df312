/** Formats text for a terminal. */
import { stripVTControlCharacters } from 'node:util'
import type { RunOutcome } from '@drover/contracts/runs'

const LINE_LENGTH = 160

/** Removes terminal escapes and control characters from a model's or a tool's text. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')
}

/** Makes text safe for a terminal, and cuts it to one line. */
export function oneLine(text: string, length = LINE_LENGTH): string {
  const line = plain(text.slice(0, 10 * length))
    .replace(/\s+/g, ' ')
    .trim()
  return line.length > length ? `${line.slice(0, length).toWellFormed()}…` : line
}

/**
 * Escapes control and format characters, so that an approver sees all of a call's arguments and
 * none can redraw the screen.
 */
export function escapeInvisible(json: string): string {
  return json.replace(
    /[^\P{Cc}\n]|\p{Cf}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )
}

export const dollars = (cost: number): string => `$${cost.toFixed(cost < 1 && cost > 0 ? 4 : 2)}`

/** Aligns rows in columns. */
export function table(rows: string[][]): string {
  const widths =
    rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? []
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

/** A table under its headings or, if it has no rows, the sentence `empty`. */
export function tableOr(empty: string, headings: string[], rows: string[][]): string {
  return rows.length > 0 ? table([headings, ...rows]) : empty
}

/** The line for a turn that did not complete. */
export function describeEnding({ reason, error }: Pick<RunOutcome, 'reason' | 'error'>): string {
  const cause = error ? `: ${error.message} (${error.code})` : ''
  return plain(`drover: the turn ended with "${reason}"${cause}`)
}
