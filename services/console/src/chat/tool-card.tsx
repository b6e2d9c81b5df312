import { outcomeOfDecision } from '@drover/contracts/inbox'
import type { SleepDetail } from '@drover/contracts/sleep'
import type { SubagentDetail } from '@drover/contracts/subagents'
import type { ToolErrorCode } from '@drover/contracts/tools'
import type { CallEntry } from '@drover/session/transcript'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeOutcome } from '../inbox/outcome.ts'
import { useWrite } from '../shell/api.ts'
import { Link } from '../shell/router.tsx'
import { Code } from '../text/code.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { download } from '../text/download.ts'
import { bytes } from '../text/format.ts'
import { Badge } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { CallArguments, CallOutput, CallTitle } from './calls/call.tsx'
import { targetOf } from './calls/describe.ts'
import { plainTerminal } from './calls/output.ts'
import type { ChatContext } from './context.ts'
import { JobBadge } from './jobs.tsx'
import { Rendered } from './renderers.tsx'
import { SubagentActivity } from './subagent.tsx'
import { Ticker } from './ticker.tsx'

interface Props {
  chat: ChatContext
  call: CallEntry
}

/** While a call runs, this many of its latest lines are shown. */
const LIVE_LINES = 12

const FAILURES = new Map<string | undefined, string>([
  ['DENIED', 'Denied'],
  ['BLOCKED', 'Blocked'],
  ['TIMEOUT', 'Timed out'],
  ['UNKNOWN_TOOL', 'No such tool'],
  ['TOOL_OUTCOME_UNKNOWN', 'Outcome unknown'],
] satisfies [ToolErrorCode, string][])

/** What a call needs or how it went, if there is more to say than that it ran. */
function Standing({ chat, call }: Props): ReactNode {
  const { status, asked, decided, parked, result, callId } = call
  const job = chat.log.outline.jobs.get(callId)
  if (job) return <JobBadge job={job} />
  if (status === 'running') return <span className="spinner" role="img" aria-label="Running" />
  if (result?.data.code === 'CANCELLED') return <Badge>Stopped</Badge>
  if (status === 'failed')
    return <Badge tone="danger">{FAILURES.get(result?.data.code) ?? 'Failed'}</Badge>
  const shown = result?.data.presentation
  if (shown?.kind === 'terminal' && shown.exitCode)
    return <Badge tone="danger">Exit code {shown.exitCode}</Badge>
  if (status !== 'waiting' || parked?.data.kind === 'subagent') return null
  if (asked && !decided) return <Badge tone="warning">Needs approval</Badge>
  if (parked?.data.kind !== 'sleep') return <Badge tone="warning">Needs an answer</Badge>
  return (
    <Badge tone="blue">
      Wakes in <Ticker to={(parked.data.detail as SleepDetail).until} />
    </Badge>
  )
}

function Details({ chat: { session, log }, call }: Props): ReactNode {
  const { name, result, progress, decided } = call
  const { output, ending } = log.outline.jobs.get(call.callId) ?? {}
  const { spill, presentation, isError } = result?.data ?? {}
  const saving = useWrite(async (_, blob: string) =>
    download(await session.blob(blob), `${name}-output.txt`),
  )
  const asked = <CallArguments name={name} arguments={call.arguments} brief />
  const isShownByResult = presentation?.kind === 'diff' || (name === 'todo_write' && presentation)
  return (
    <>
      {result ? (
        <Rendered event={result} tool={name}>
          {(isError || !isShownByResult) && asked}
          <CallOutput
            name={name}
            arguments={call.arguments}
            result={result.data}
            session={session}
          />
        </Rendered>
      ) : (
        asked
      )}
      {progress && (
        <Code
          look="terminal"
          text={plainTerminal(progress).trimEnd().split('\n').slice(-LIVE_LINES).join('\n')}
        />
      )}
      {output && <Code look="terminal" text={plainTerminal(output)} />}
      {ending?.reason && <p className="muted">It was stopped: {ending.reason}</p>}
      {spill && (
        <Button
          icon={Download}
          isPending={saving.isPending}
          onPress={() => saving.mutate(spill.blob)}
        >
          Download the whole output ({bytes(spill.bytes)})
        </Button>
      )}
      {decided && <p className="muted">{describeOutcome(outcomeOfDecision(decided))}</p>}
    </>
  )
}

/** A tool call as one line that opens to its details. It shows the arguments that it ran with. */
export function ToolCard({ chat, call: written }: Props): ReactNode {
  const rewritten = chat.log.outline.rewritten.get(written.callId)
  const call = rewritten
    ? { ...written, name: targetOf(written.name, written.arguments).name, arguments: rewritten }
    : written
  const { callId, name, status, parked, progress } = call
  const child = parked?.data.kind === 'subagent' && (parked.data.detail as SubagentDetail).session
  const summary = (
    <>
      <CallTitle
        name={name}
        arguments={call.arguments}
        status={status === 'waiting' && parked && (child || name === 'sleep') ? 'running' : status}
      />
      {rewritten && <Badge>Edited</Badge>}
      <Standing chat={chat} call={call} />
    </>
  )
  return (
    <div className="tool">
      <Disclosure id={callId} summary={summary} open={progress !== undefined}>
        <Details chat={chat} call={call} />
      </Disclosure>
      {child && <Link to={`/sessions/${child}`}>Open session</Link>}
      {child && status === 'waiting' && <SubagentActivity id={child} />}
    </div>
  )
}
