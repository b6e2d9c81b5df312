/**
 * `drover-harness/plugin/store`: the API for plugins that run in session-store, the only service
 * that connects to PostgreSQL. Importing it types these `ctx` names and the `store/*` hooks.
 *
 * - `ctx.database`: a plugin's own tables, migrations and transactions.
 * - `ctx.jobs`: durable jobs and timers.
 * - `ctx.intake` and `ctx.runs`: callers' requests, with access checks and idempotency.
 * - `ctx.journal`: direct writes to a session's log.
 * - `ctx.persistence`: reads of sessions and their events.
 * - `ctx.workspaceStore`: workspaces' current trees and drafts.
 * - `ctx.turnCounts` and `ctx.waits`: read-only views for monitoring.
 */
export { type Generated, type Selectable, sql } from 'kysely'
export * from './database.ts'
export * from './erasure.ts'
export * from './file-services.ts'
export * from './intake.ts'
export * from './jobs.ts'
export * from './journal.ts'
export * from './listing.ts'
export * from './monitoring.ts'
export * from './pages.ts'
export * from './persistence.ts'
export * from './records.ts'
export * from './start-workspace.ts'
export * from './tables.ts'
export * from './workspace-at.ts'
export * from './workspaces.ts'
