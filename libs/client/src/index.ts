/** `drover-harness/client`: the HTTP client, for Node and browsers. Start with `Drover`. */
export type { Approval } from '@drover/contracts/approvals'
export type { CallResult, ListedCall, PendingCall } from '@drover/contracts/calls'
export type { Cap, CapRequest } from '@drover/contracts/caps'
export type { Changes } from '@drover/contracts/changes'
export type { Content } from '@drover/contracts/content'
export type { Credential, CredentialRequest } from '@drover/contracts/credentials'
export type { SessionEvent, SessionEventMap } from '@drover/contracts/events'
export type { FileEntry } from '@drover/contracts/files'
export { ExactNumber } from '@drover/contracts/json'
export type { ApiKey, NewApiKey } from '@drover/contracts/keys'
export type { Delta } from '@drover/contracts/live'
export type { Memory } from '@drover/contracts/memories'
export type { PendingQuestion } from '@drover/contracts/questions'
export type {
  CommandResult,
  Rerun,
  RerunSummary,
  RerunTurn,
  TurnReport,
} from '@drover/contracts/reruns'
export type { RunOutcome, RunRequest, RunStatus } from '@drover/contracts/runs'
export type { Firing, Schedule, ScheduleRequest } from '@drover/contracts/schedules'
export type { SessionDetail, SessionSummary } from '@drover/contracts/sessions'
export type { AgentChange, AgentDefinition, AgentVersion } from '@drover/contracts/stored-agents'
export type { TenantUsage, UsageItem } from '@drover/contracts/usage'
export type { Caps } from './caps.ts'
export type { Credentials } from './credentials.ts'
export { Drover, type OutputSchema, type RunWithTools, type TypedOutcome } from './drover.ts'
export type { Keys } from './keys.ts'
export type { Memories, MemoryFilter } from './memories.ts'
export type { RerunHandle } from './rerun.ts'
export type { Schedules } from './schedules.ts'
export type { FollowOptions, SessionHandle } from './session.ts'
export type { StoredAgentHandle } from './stored-agent.ts'
export { type Tool, tool } from './tools.ts'
export { previousVersion, trafficOf } from './traffic.ts'
export { ApiError, type ClientOptions, type RequestOptions } from './transport.ts'
