import type { Migration } from 'kysely/migration'
import * as sessions from './0001-sessions.ts'
import * as relay from './0002-relay.ts'
import * as feeds from './0003-feeds.ts'
import * as usage from './0004-usage.ts'
import * as tenants from './0005-tenants.ts'
import * as owners from './0006-owners.ts'
import * as forks from './0007-forks.ts'
import * as format from './0008-format.ts'
import * as pending from './0009-pending.ts'
import * as plugins from './0010-plugins.ts'
import * as workspaces from './0011-workspaces.ts'
import * as filters from './0012-filters.ts'
import * as reruns from './0013-reruns.ts'
import * as decisions from './0014-decisions.ts'

export const migrations: Record<string, Migration> = {
  '0001-sessions': sessions,
  '0002-relay': relay,
  '0003-feeds': feeds,
  '0004-usage': usage,
  '0005-tenants': tenants,
  '0006-owners': owners,
  '0007-forks': forks,
  '0008-format': format,
  '0009-pending': pending,
  '0010-plugins': plugins,
  '0011-workspaces': workspaces,
  '0012-filters': filters,
  '0013-reruns': reruns,
  '0014-decisions': decisions,
}
