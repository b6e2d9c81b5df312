import type { Migration } from 'kysely/migration'
import * as sessions from './0001-sessions.ts'

export const migrations: Record<string, Migration> = {
  '0001-sessions': sessions,
}
