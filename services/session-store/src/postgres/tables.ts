export type { SessionRow, Tables } from '@drover/plugin/store'
