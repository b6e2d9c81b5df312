import { createRequire } from 'node:module'
import { nestsWithin } from '@drover/contracts/content'

function hintFor(line: string): string {
  if (line.includes('\u00a0')) return '. That line has a no-break space: type a plain one'
  return /[{[].*[\s[,]\$\{/.test(line) ? '. Inside { } or [ ], put "${NAME}" in quotes' : ''
}

/** The values of a YAML text's documents, without the empty ones. An error names its line. */
export function parseYaml(text: string): unknown[] {
  // Imported lazily, because most processes start without a patch.
  const { parseAllDocuments }: typeof import('yaml') = createRequire(import.meta.url)('yaml')
  // YAML treats a lone carriage return as a line break, but this parser does not. It would read
  // everything after a comment as part of that comment.
  const lines = text.split(/\r\n?|\n/)
  return parseAllDocuments(lines.join('\n'), { merge: true }).flatMap((document) => {
    const [fault] = [...document.errors, ...document.warnings]
    if (fault) {
      const hint = hintFor(lines[(fault.linePos?.[0].line ?? 0) - 1] ?? '')
      // Keep only the first line. The rest quotes the file, which may contain secrets.
      throw new Error(fault.message.replace(/:?\n.*/s, '') + hint)
    }
    const value: unknown = document.toJS()
    if (!nestsWithin(value)) throw new Error('it nests too deeply, or an alias refers to itself')
    return value === null ? [] : [value]
  })
}
