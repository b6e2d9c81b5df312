export type { Job, SessionJob as DueJob } from './store/jobs.ts'
export type * from './store/persistence.ts'
export type * from './store/records.ts'
