import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The `web_fetch` tool, which fetches a public web page as Markdown. */
export const rows: RowDefinition[] = [
  ...rowsOf('tool-executor', { 'web-fetch-tool': () => import('./worker.ts') }),
]
