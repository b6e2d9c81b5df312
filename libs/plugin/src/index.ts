/** `drover-harness/plugin`: all that a plugin needs. Importing it also types `ctx` and every hook. */
export type { Context, Events } from '@deepseek-ai/cordis'
export type { Agent, SandboxMode } from '@drover/contracts/agent'
export type { Approval, ParkedAnswer, ParkedCall } from '@drover/contracts/approvals'
export { type Content, type Metadata, type Part, textOf } from '@drover/contracts/content'
export { DroverError } from '@drover/contracts/errors'
export type { EventData, EventDraft, EventType, SessionEvent, SessionEventMap } from '@drover/contracts/events'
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
export type { RunOutcome, RunRequest, RunStatus } from '@drover/contracts/runs'
export type { SessionInfo, SessionName, SessionRef } from '@drover/contracts/sessions'
export type { Caller } from '@drover/contracts/store'
export type { Presentation } from '@drover/contracts/tools'
export type { Host } from '@drover/kernel/host'
export { evolve, fold, INITIAL_STATE, type LoopState, type TurnState } from '@drover/session/state'
export { z } from 'zod'
export type { AgentHandle, Agents } from './agents.ts'
export type { Approvals, Parked } from './approvals.ts'
export type { Identity } from './authentication.ts'
export type { RendererOptions, WebConsole } from './console.ts'
export type { Credentials } from './credentials.ts'
export type { AgentFactory, HeldSession } from './factory.ts'
export type { CallConfig, Llm, LlmAdapter, LlmCall } from './llm.ts'
export type { Persistence, SessionRecord, SessionWrite } from './persistence.ts'
export { withoutCaller } from './request-caller.ts'
export type { AgentRoster } from './roster.ts'
export type { Consumer, EventDelivery, Projection, Sessions } from './sessions.ts'
export type { PromptSection, SystemPrompt } from './system-prompt.ts'
export {
  defineTool,
  Parking,
  type ToolDefinition,
  ToolError,
  type ToolInvocation,
  type ToolOutcome,
  type ToolResult,
  type ToolVerdict,
} from './tool.ts'
export type { Guard, Restriction, Tools } from './tools.ts'
export type {
  Compacting,
  Compaction,
  CompactionVerdict,
  PreStep,
  Recovery,
  RequestContext,
  RequestError,
  StepInput,
  StepVerdict,
  TurnContext,
  TurnStopping,
} from './turn.ts'
export type {
  Command,
  Confined,
  Confinement,
  Exit,
  FileSystem,
  OpenFile,
  RunOptions,
  Sandbox,
  Snapshots,
  Subprocess,
  WorkspaceRef,
  WriteOptions,
} from './workspace/providers.ts'
export type { Workspaces } from './workspace/workspaces.ts'
