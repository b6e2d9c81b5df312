import { type AgentDefinition, type AgentVersion, ApiError } from '@drover/client'
import { type ReactNode, useState } from 'react'
import { useSigned } from '../shell/signed.ts'
import { FormDialog } from '../ui/dialog.tsx'
import { Select, TextField } from '../ui/fields.tsx'
import { refuseTaken } from '../ui/form.tsx'
import { toast } from '../ui/toast.tsx'
import { DefinitionDiff } from './changes.tsx'
import { problemsIn } from './fields.ts'
import type { StoredAgent } from './queries.ts'
import { describeTraffic } from './traffic.tsx'

interface Props {
  name: string
  definition: AgentDefinition
  /** Both are unset for a new agent. */
  agent?: StoredAgent
  newest?: AgentVersion
  /** Gets the server's reason for each field that it refused. */
  onRefused(problems: Record<string, string>): void
  onPublished(): void
  onClose(): void
}

const ROLLOUTS = [
  ['0', 'None, so that I can try it first'],
  ['some', 'A share of new sessions'],
  ['100', 'All of it'],
] as const

export function PublishDialog({
  name,
  definition,
  agent,
  onRefused,
  onPublished,
  onClose,
  ...props
}: Props): ReactNode {
  const handle = useSigned().drover.agent(name)
  // The diff that the person reads must not change under them.
  const [newest] = useState(props.newest)
  const [rollout, setRollout] = useState<string>('0')
  const [share, setShare] = useState('10')

  async function publish(): Promise<void> {
    if (!newest) await refuseTaken(name, handle.get())
    else if (await handle.version(newest.version + 1))
      throw new Error('Someone has just published another version. Cancel, and see what changed.')
    const publishing = newest
      ? handle.publishWithShare(definition, +(rollout === 'some' ? share : rollout))
      : handle.publish(definition)
    const { version } = await publishing.catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 400) onRefused(problemsIn(error.message))
      throw error
    })
    toast(`Published version ${version} of ${name}.`)
    onPublished()
  }

  return (
    <FormDialog
      wide
      title={`Publish ${name}`}
      action="Publish"
      onSubmit={publish}
      onClose={onClose}
    >
      <DefinitionDiff before={newest?.definition} after={definition} />
      {agent && (
        <div className="field-grid">
          <Select
            label="Traffic for the new version"
            description={`It is now ${describeTraffic(agent)}`}
            value={rollout}
            options={ROLLOUTS}
            onChange={setRollout}
          />
          <div>
            {rollout === 'some' && (
              <TextField
                label="Share, in %"
                inputMode="decimal"
                validate={(text) =>
                  +text > 0 && +text < 100 ? null : 'Give a number between 0 and 100.'
                }
                value={share}
                onChange={setShare}
              />
            )}
          </div>
        </div>
      )}
    </FormDialog>
  )
}
