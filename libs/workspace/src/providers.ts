export type * from '@drover/plugin/workspace'
