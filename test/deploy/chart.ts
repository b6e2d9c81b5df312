import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { parseAllDocuments } from 'yaml'

export const CHART = join(import.meta.dirname, '../../deploy/helm/drover')

/** The objects that the chart renders from these values. */
export function render(values: object, ...args: string[]): any[] {
  const text = execFileSync('helm', ['template', 'drover', CHART, '--values', '-', ...args], {
    input: JSON.stringify(values),
    encoding: 'utf8',
    stdio: 'pipe',
  })
  return parseAllDocuments(text).flatMap((document) => document.toJS() ?? [])
}
