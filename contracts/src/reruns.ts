import { z } from 'zod'
import { ErrorInfo } from './errors.ts'
import { AgentRef, Id, Seq } from './ids.ts'
import { Usage } from './llm.ts'
import { method } from './rpc.ts'
import { TurnEndReason } from './runs.ts'
import { type Page, Title } from './sessions.ts'
import { Caller } from './store.ts'

const TurnNumber = z.int().positive()

/** The body of `POST /v1/sessions/:id/reruns`. */
export const RerunRequest = z.strictObject({
  agent: AgentRef.optional().describe("The agent or version to try. By default, the session's own"),
  label: Title.optional().describe('Names a set of reruns, which a list can be filtered by'),
})
export type RerunRequest = z.infer<typeof RerunRequest>

/** A tool call, as the model made it. */
export const ReportedCall = z.object({
  name: z.string(),
  arguments: z.string().describe('JSON text as the model wrote it. It may be invalid'),
})
export type ReportedCall = z.infer<typeof ReportedCall>

/** A call that the recording cannot answer, and that may not run. */
export const Divergence = ReportedCall.extend({ reason: z.string() })
export type Divergence = z.infer<typeof Divergence>

/** What happened in one turn, of the recording or of its rerun. */
export const TurnReport = z.object({
  reason: TurnEndReason,
  error: ErrorInfo.optional(),
  text: z.string().describe("The model's last complete reply"),
  output: z.unknown().optional().describe('Present if the run had an `outputSchema`'),
  calls: z.array(ReportedCall),
  steps: z.int().describe('How many replies the model completed'),
  usage: Usage,
  ms: z.number().describe("From the turn's start to its end, including any wait"),
  model: z.string().optional().describe('As `provider/model`'),
  agentVersion: z.int().optional(),
})
export type TurnReport = z.infer<typeof TurnReport>

/** How a turn of a rerun compares with its recording. */
export const Verdict = z
  .enum(['same', 'changed', 'diverged'])
  .describe(
    '`changed`: other calls, another answer or another ending. `diverged`: it asked for something that the recording cannot answer',
  )
export type Verdict = z.infer<typeof Verdict>

/** One turn of a rerun. It has only `turn` until it has been played. */
export const RerunTurn = z.object({
  turn: TurnNumber,
  verdict: Verdict.optional(),
  session: Id.optional().describe('The session that played it. Its events and files can be read'),
  seq: Seq.optional().describe(
    "Where the turn's events begin, in that session and in the recording",
  ),
  prompt: z.string().optional().describe("The text of the turn's messages"),
  old: TurnReport.optional(),
  new: TurnReport.optional(),
  diverged: Divergence.optional(),
})
export type RerunTurn = z.infer<typeof RerunTurn>

/** A rerun, and the turns that it has played so far. */
export const Rerun = z.object({
  id: Id,
  session: Id.describe('The recorded session'),
  agent: AgentRef,
  label: z.string().optional(),
  status: z.enum(['running', 'finished']),
  cancelled: z.boolean().optional().describe('Turns that had not been played have no verdict'),
  usage: Usage.describe('Of the turns that have ended'),
  turns: z.array(RerunTurn),
})
export type Rerun = z.infer<typeof Rerun>

/** A rerun as it appears in a list. */
export const RerunSummary = Rerun.omit({ usage: true }).extend({
  title: z.string().describe("The recorded session's title"),
  createdAt: z.iso.datetime(),
  turns: z
    .object({ total: z.int(), same: z.int(), changed: z.int(), diverged: z.int() })
    .describe('How many turns it has, and how many have each verdict so far'),
  cost: z
    .object({ old: z.number().optional(), new: z.number().optional() })
    .describe('US dollars, of the turns that have a verdict. Absent when a price is unknown'),
})
export type RerunSummary = z.infer<typeof RerunSummary>

/** The query of `GET /v1/reruns`. */
export const RerunQuery = z.object({
  session: Id.optional().describe('Only the reruns of this recorded session'),
  label: Title.optional().describe('Only the reruns with this label'),
  after: z.uuid().optional().describe('The `next` of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})
export type RerunQuery = z.infer<typeof RerunQuery>

/** The path parameters of a route for one turn of a rerun. */
export const RerunTurnParams = z.object({ id: Id, turn: z.coerce.number().pipe(z.int32().min(1)) })

/** The body of `POST /v1/reruns/:id/turns/:turn/commands`. */
export const CommandRequest = z.strictObject({
  command: z.string().min(1).max(100_000),
  timeoutMs: z.int().positive().optional().describe('By default, that of the `bash` tool'),
  agent: AgentRef.optional().describe("Whose `bash` tool runs it. By default, the rerun's agent"),
})
export type CommandRequest = z.infer<typeof CommandRequest>

/** The outcome of a command that ran on a copy of the files that a turn left. */
export const CommandResult = z.object({
  exitCode: z.int().nullable().describe('Null if it was refused or killed. `output` then says why'),
  output: z.string(),
})
export type CommandResult = z.infer<typeof CommandResult>

const Addressed = z.object({ caller: Caller, id: Id })
const key = z.string().min(1).max(512)

/** Starts a rerun of the session `id`. A repeat with the same key returns the first rerun. */
export const StartRerun = method<{ id: string }>()(
  'session-store',
  'rerun.start',
  Addressed.extend({ key, request: RerunRequest }),
)

/** Returns a rerun, if the caller may see its source. */
export const GetRerun = method<Rerun>()('session-store', 'rerun.get', Addressed)

/** Lists the reruns of the sessions that the caller may see, newest first. */
export const ListReruns = method<Page<RerunSummary, string>>()(
  'session-store',
  'rerun.list',
  z.object({ caller: Caller, query: RerunQuery }),
)

/** Stops the turns that are being played, and starts no others. */
export const CancelRerun = method()('session-store', 'rerun.cancel', Addressed)

/** Runs a command, and returns once it has ended. */
export const RunCommand = method<CommandResult>()(
  'session-store',
  'rerun.command',
  Addressed.extend({ key, turn: TurnNumber, request: CommandRequest }),
)
