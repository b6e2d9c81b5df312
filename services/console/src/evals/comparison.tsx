import type { Rerun, RerunTurn, TurnReport } from '@drover/client'
import type { CallEntry } from '@drover/session/transcript'
import type { ReactNode } from 'react'
import { CallArguments, CallOutput, CallTitle } from '../chat/calls/call.tsx'
import { SessionBadge } from '../sessions/state.tsx'
import { useApi } from '../shell/api.ts'
import { Link } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { TextDiff } from '../text/diff.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { count, dollars, duration, plural } from '../text/format.ts'
import { Markdown } from '../text/markdown.tsx'
import { Value } from '../text/value.tsx'
import { Badge, Notice } from '../ui/badge.tsx'
import { ScrollRegion } from '../ui/scroll-region.tsx'
import { Await } from '../ui/states.tsx'
import { pairSteps, readSteps, type Step, type StepPair } from './steps.ts'

type PlayedTurn = RerunTurn & Record<'old' | 'new', TurnReport>

function Call({ call, session }: { call: CallEntry; session: string }): ReactNode {
  const { drover } = useSigned()
  const { name, arguments: json, status, result } = call
  const summary = (
    <>
      <CallTitle name={name} arguments={json} status={status} />
      {status === 'failed' && <Badge tone="danger">Failed</Badge>}
    </>
  )
  return (
    <Disclosure summary={summary}>
      <CallArguments name={name} arguments={json} />
      {result && (
        <CallOutput
          name={name}
          arguments={json}
          result={result.data}
          session={drover.session(session)}
        />
      )}
    </Disclosure>
  )
}

function Side({
  label,
  step,
  session,
}: {
  label: string
  step?: Step
  session?: string
}): ReactNode {
  if (!step || !session)
    return (
      <div className="side muted">
        <span className="side-label">{label}</span>The turn had ended.
      </div>
    )
  const { seq, data } = step.reply
  return (
    <div className="side stack">
      <span className="side-label">{label}</span>
      {data.text && <Markdown text={data.text} />}
      {step.calls.map((call) => (
        <Call key={call.callId} call={call} session={session} />
      ))}
      <Link className="small step-request" to={`/sessions/${session}/trajectory?seq=${seq}`}>
        What the model saw
      </Link>
    </div>
  )
}

function Steps({
  recorded,
  played,
  seq,
}: {
  recorded: string
  played?: string
  seq: number
}): ReactNode {
  const pairs = useApi(
    ['rerun-steps', recorded, played, seq],
    async (drover, { signal }) => {
      const read = async (id?: string) => (id ? readSteps(drover.session(id), seq, signal) : [])
      return pairSteps(...(await Promise.all([read(recorded), read(played)])))
    },
    { immutable: true },
  )
  const draw = (pair: StepPair): ReactNode => (
    <li key={pair.number} className="step-pair">
      <h2 className="row">
        Step {pair.number}{' '}
        <Badge tone={pair.isSame ? undefined : 'warning'}>{pair.isSame ? 'Same' : 'Differs'}</Badge>
      </h2>
      <div className="sides">
        <Side label="Old" step={pair.old} session={recorded} />
        <Side label="New" step={pair.new} session={played} />
      </div>
    </li>
  )
  return (
    <Await of={pairs}>
      {(pairs) => (
        <ol className="step-pairs" aria-label="Steps">
          {pairs.map(draw)}
        </ol>
      )}
    </Await>
  )
}

function Outcome({
  title,
  report,
  session,
}: {
  title: string
  report: TurnReport
  session?: string
}): ReactNode {
  const { reason, error, model, steps, ms, usage, output } = report
  const figures = [
    plural(steps, 'step'),
    duration(ms),
    `${count(usage.inputTokens + usage.outputTokens)} tokens`,
    usage.cost !== undefined && dollars(usage.cost),
    model,
  ]
  return (
    <section className="side stack" aria-label={title}>
      <div className="row">
        <h2>{title}</h2>
        <SessionBadge session={{ state: 'idle', reason }} />
        <span className="grow" />
        {session && <Link to={`/sessions/${session}`}>Open</Link>}
      </div>
      <p className="muted">{figures.filter(Boolean).join(' · ')}</p>
      {error && <p>{error.message}</p>}
      {output !== undefined && <Value value={output} />}
    </section>
  )
}

/** One turn of the recording beside its rerun. */
export function Comparison({ rerun, turn }: { rerun: Rerun; turn: PlayedTurn }): ReactNode {
  const { old, new: played, diverged, seq, session, prompt } = turn
  const agent = played.agentVersion
    ? `${rerun.agent.split('@')[0]}@${played.agentVersion}`
    : rerun.agent
  return (
    <div className="scroll">
      <div className="column wide stack comparison">
        {prompt && (
          <ScrollRegion className="turn-prompt" label="Message">
            {prompt}
          </ScrollRegion>
        )}
        {diverged && (
          <Notice tone="warning">
            <CallTitle name={diverged.name} arguments={diverged.arguments} />
            <p>The rerun ended at this call, which was not run. {diverged.reason}</p>
          </Notice>
        )}
        <div className="sides outcomes">
          <Outcome
            title={
              old.agentVersion ? `Old: recorded on version ${old.agentVersion}` : 'Old: as recorded'
            }
            report={old}
            session={rerun.session}
          />
          <Outcome title={`New: ${agent}`} report={played} session={session} />
        </div>
        {seq !== undefined && <Steps recorded={rerun.session} played={session} seq={seq} />}
        {old.text && played.text && old.text !== played.text && (
          <section className="stack" aria-label="How the answer changed">
            <h2>How the answer changed</h2>
            <TextDiff before={old.text} after={played.text} />
          </section>
        )}
      </div>
    </div>
  )
}
