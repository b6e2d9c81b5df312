/**
 * `drover-harness/plugin`: the API for plugins, in every service. Importing it also types `ctx` and
 * the hooks. To add HTTP routes, see `drover-harness/plugin/http`. For tables and jobs, see
 * `drover-harness/plugin/store`.
 */
export type { Context, Events } from '@deepseek-ai/cordis'
export type { Agent, SandboxMode } from '@drover/contracts/agent'
export type { Approval, ParkedAnswer, ParkedCall } from '@drover/contracts/approvals'
export { type Content, type Metadata, type Part, textOf } from '@drover/contracts/content'
export { DroverError } from '@drover/contracts/errors'
export type {
  EventData,
  EventDraft,
  EventType,
  SessionEvent,
  SessionEventMap,
} from '@drover/contracts/events'
export type { FileEntry } from '@drover/contracts/files'
export { ExactNumber } from '@drover/contracts/json'
export type { Delta } from '@drover/contracts/live'
export {
  type Message,
  ModelError,
  type ModelFailure,
  type ModelRequest,
  type Price,
  type StreamChunk,
  type Usage,
} from '@drover/contracts/llm'
export { type Method, method } from '@drover/contracts/rpc'
export type { RunOutcome, RunRequest, RunStatus } from '@drover/contracts/runs'
export type { SessionInfo, SessionName, SessionRef } from '@drover/contracts/sessions'
export type { Caller } from '@drover/contracts/store'
export type { Presentation } from '@drover/contracts/tools'
export { batched } from '@drover/kernel/batch'
export { ByteBudget, type Lease } from '@drover/kernel/byte-budget'
export { FairSemaphore } from '@drover/kernel/fair-semaphore'
export { type Next, when } from '@drover/kernel/hooks'
export type { Host } from '@drover/kernel/host'
export { checkSchema, toolInputOf, validateJson } from '@drover/kernel/json-schema'
export type { Environment } from '@drover/kernel/load'
export { proxyAgentOf } from '@drover/kernel/network/clients'
export { AddressRanges, fetchPublic, type PublicRequest } from '@drover/kernel/network/public-fetch'
export { proxiesOf } from '@drover/kernel/proxies'
export { type RowDefinition, rowsOf } from '@drover/kernel/rows'
export { type Scope, scopeOf } from '@drover/kernel/scope'
export { evolve, fold, INITIAL_STATE, type LoopState, type TurnState } from '@drover/session/state'
export { z } from 'zod'
export type * from './agents.ts'
export type { Identity } from './authentication.ts'
export type * from './background.ts'
export { withoutCaller } from './caller.ts'
export type { RendererOptions, WebConsole } from './console.ts'
export type * from './credentials.ts'
export * from './factory.ts'
export { notify, runListeners } from './hooks.ts'
export * from './ids.ts'
export type * from './llm.ts'
export * from './metrics.ts'
export * from './nats.ts'
export type * from './notifications.ts'
export type * from './parked.ts'
export * from './periodic.ts'
export * from './redis.ts'
export type * from './roster.ts'
export * from './rpc.ts'
export type * from './sessions.ts'
export type { Persistence, SessionRecord, SessionWrite } from './store/index.ts'
export type * from './store-client.ts'
export type * from './system-prompt.ts'
export * from './tool.ts'
export * from './tools.ts'
export * from './turn.ts'
export type * from './workspace.ts'
