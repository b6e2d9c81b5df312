import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** The tool `web_fetch`. */
export const rows: BuiltIn[] = [
  ...rowsOf('tool-executor', { 'web-fetch-tool': () => import('./worker.ts') }),
]
