import type { Rerun, RerunTurn } from '@drover/client'
import { ChevronLeft, ChevronRight, CircleSlash, Hourglass, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi, useWrite } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Badge } from '../ui/badge.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { Select } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Comparison } from './comparison.tsx'
import { EVALS, evalPath } from './links.ts'
import { useProgress } from './progress.ts'
import { VERDICTS } from './verdicts.tsx'

const PROMPT_CHARS = 60

function Turns({ rerun }: { rerun: Rerun }): ReactNode {
  const { turns, status } = rerun
  const [params, setParams] = useParams()
  const shown =
    turns.find(({ turn }) => `${turn}` === params.turn) ??
    turns.find(({ verdict }) => verdict && verdict !== 'same') ??
    turns[0]
  if (!shown) return <Empty icon={CircleSlash} title="The session had no finished turn" />

  const unplayed = status === 'running' ? 'Running' : 'Not played'
  const titleOf = ({ turn, verdict, prompt = '' }: RerunTurn): string =>
    [`Turn ${turn}`, verdict ? VERDICTS[verdict].label : unplayed, prompt.slice(0, PROMPT_CHARS)]
      .filter(Boolean)
      .join(' · ')
  const move = (by: number) => {
    const turn = turns[turns.indexOf(shown) + by]?.turn
    return { isDisabled: !turn, onPress: () => setParams({ turn }) }
  }
  const verdict = shown.verdict && VERDICTS[shown.verdict]
  return (
    <>
      <div className="toolbar">
        <div className="row turn-choice">
          <IconButton icon={ChevronLeft} label="Previous turn" {...move(-1)} />
          <Select
            label="Turn"
            hideLabel
            value={shown.turn}
            options={turns.map((turn) => [`${turn.turn}`, titleOf(turn)])}
            onChange={(turn) => setParams({ turn })}
          />
          <IconButton icon={ChevronRight} label="Next turn" {...move(1)} />
        </div>
        {verdict && (
          <span className="row">
            <Badge tone={verdict.tone}>{verdict.label}</Badge>
            <span className="muted">{verdict.meaning}</span>
          </span>
        )}
      </div>
      {shown.old && shown.new ? (
        <Comparison
          key={shown.turn}
          rerun={rerun}
          turn={{ ...shown, old: shown.old, new: shown.new }}
        />
      ) : (
        <Empty
          icon={status === 'running' ? Hourglass : CircleSlash}
          title={
            status === 'running'
              ? 'This turn has not ended yet'
              : 'The rerun was stopped before this turn'
          }
        />
      )}
    </>
  )
}

export function RerunPage({ id }: { id: string }): ReactNode {
  const { can } = useSigned()
  const rerun = useApi(['rerun', id], (drover, request) => drover.rerun(id).get(request), {
    poll: true,
  })
  const { session = '', label, status } = rerun.data ?? {}
  const recorded = useApi(
    ['rerun-source', session],
    (drover, request) => drover.session(session).get(request),
    { enabled: session !== '' },
  )
  useProgress(rerun, status === 'running')
  const stop = useWrite((drover) => drover.rerun(id).cancel())
  const actions = status === 'running' && can('run') && (
    <Button icon={Square} isPending={stop.isPending} onPress={() => stop.mutate()}>
      Stop
    </Button>
  )
  return (
    <Page
      title={recorded.data?.title || 'Rerun'}
      parent={label ? { to: evalPath(label), label: 'Eval' } : EVALS}
      actions={actions}
    >
      <Await of={rerun}>{(rerun) => <Turns rerun={rerun} />}</Await>
    </Page>
  )
}
