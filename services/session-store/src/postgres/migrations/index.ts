import type { Migration } from 'kysely/migration'
import * as sessions from './0001-sessions.ts'
import * as relay from './0002-relay.ts'
import * as feeds from './0003-feeds.ts'
import * as usage from './0004-usage.ts'
import * as tenants from './0005-tenants.ts'

export const migrations: Record<string, Migration> = {
  '0001-sessions': sessions,
  '0002-relay': relay,
  '0003-feeds': feeds,
  '0004-usage': usage,
  '0005-tenants': tenants,
}
