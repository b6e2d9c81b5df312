import type { AgentDefinition, AgentVersion } from '@drover/client'
import type { AgentSummary } from '@drover/contracts/fleet'
import { type ReactNode, useState } from 'react'
import { Link, navigate, useParams } from '../shell/router.tsx'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { useDraft } from '../ui/draft.ts'
import { Select, TextField } from '../ui/fields.tsx'
import { DraftNote, IdField, NEW } from '../ui/form.tsx'
import { Await } from '../ui/states.tsx'
import {
  BASE,
  DESCRIPTION,
  differences,
  type Edits,
  edited,
  type Field,
  MODEL,
  PROMPT,
  SETTINGS,
  textOf,
} from './fields.ts'
import { PublishDialog } from './publish.tsx'
import { type StoredAgent, useAgents } from './queries.ts'

interface Draft {
  /** The version that the person began with. */
  start: Pick<AgentVersion, 'definition'> & { version?: number }
  name: string
  edits: Edits
}

interface Props {
  stored?: { agent: StoredAgent; versions: AgentVersion[] }
  /** The name of an agent that no longer exists. */
  deleted?: string
}

export const draftName = (agent: string): string => `agent ${agent}`

const INHERITED = "The base's"

function modelHint(base?: AgentSummary): string | undefined {
  const others = base?.extendable?.models.join(', ')
  return base && (others ? `Also allowed: ${others}` : `${base.name} allows no other model`)
}

function Form({ stored, deleted, bases }: Props & { bases: AgentSummary[] }): ReactNode {
  const [params] = useParams()
  const known = stored?.agent.name ?? deleted
  const newest = stored?.versions.at(-1)
  const [kept, keep] = useDraft<Draft>(draftName(known ?? NEW))
  const [isPublishing, setPublishing] = useState(false)
  const [problems, setProblems] = useState<Record<string, string | undefined>>({})
  const blank: AgentDefinition = { extends: params.base ?? bases[0]?.name ?? '' }
  const draft = kept ?? { start: newest ?? { definition: blank }, name: known ?? '', edits: {} }
  const { start, name, edits } = draft
  const definition = edited(start.definition, edits)
  const shown = (field: Field): string => edits[field.path] ?? textOf(start.definition, field)
  const base = bases.find(({ name }) => name === shown(BASE))
  const isChanged = !newest || differences(newest.definition, definition).length > 0

  function bind(field: Field) {
    const { path, label, hint } = field
    const onChange = (text: string): void => {
      const { [path]: _, ...others } = edits
      const next = text === textOf(start.definition, field) ? others : { ...others, [path]: text }
      keep(stored && Object.keys(next).length === 0 ? undefined : { ...draft, edits: next })
      setProblems({ ...problems, [path]: undefined })
    }
    return { label, description: hint, value: shown(field), onChange }
  }
  const textField = (field: Field) => ({
    ...bind(field),
    error: problems[field.path],
    validationBehavior: 'aria' as const,
  })

  function published(): void {
    keep()
    navigate(`/agents/${name}`)
  }

  return (
    <>
      <form
        className="form-page"
        onSubmit={(event) => {
          event.preventDefault()
          setPublishing(true)
        }}
      >
        <div className="scroll">
          <div className="column stack">
            {deleted && (
              <Notice tone="warning">
                This agent has been deleted. Publishing your draft brings it back.
              </Notice>
            )}
            {newest && newest.version !== start.version && (
              <Notice tone="warning">
                <div className="row wrap">
                  <span className="grow">
                    {newest.principal} published version {newest.version} after you began.{' '}
                    <Link to={`/agents/${name}/changes?from=${start.version}`}>
                      See what changed
                    </Link>
                  </span>
                  <Button onPress={() => keep({ ...draft, start: newest })}>
                    Move my edits onto it
                  </Button>
                </div>
              </Notice>
            )}
            {!known && (
              <IdField
                label="Name"
                isRequired
                autoFocus
                value={name}
                onChange={(name) => keep({ ...draft, name })}
              />
            )}
            <div className="field-grid">
              <Select
                {...bind(BASE)}
                options={[...new Set([...bases.map(({ name }) => name), shown(BASE)])]}
              />
              <TextField
                {...textField(MODEL)}
                placeholder={base?.model ?? INHERITED}
                description={modelHint(base)}
              />
            </div>
            <TextField {...textField(DESCRIPTION)} />
            <TextField
              {...textField(PROMPT)}
              rows={12}
              placeholder={INHERITED}
              className="prompt"
            />
            {Object.entries(SETTINGS).map(([title, fields]) => {
              const count = fields.filter(shown).length
              const hasProblem = fields.some(({ path }) => path in problems)
              return (
                <details key={title} className="settings" open={hasProblem || undefined}>
                  <summary>
                    <strong>{title}</strong>{' '}
                    <span className="muted">{count > 0 ? `${count} set` : 'as the base'}</span>
                  </summary>
                  <div className="field-grid">
                    {fields.map((field) =>
                      field.choices ? (
                        <Select
                          key={field.path}
                          {...bind(field)}
                          options={[['', INHERITED], ...field.choices]}
                        />
                      ) : (
                        <TextField
                          key={field.path}
                          {...textField(field)}
                          placeholder={INHERITED}
                          inputMode={field.kind === 'number' ? 'decimal' : undefined}
                        />
                      ),
                    )}
                  </div>
                </details>
              )
            })}
          </div>
        </div>
        <div className="actions">
          {kept && <DraftNote onDiscard={keep} />}
          <Button type="submit" variant="primary" isDisabled={!isChanged}>
            Review and publish
          </Button>
        </div>
      </form>
      {isPublishing && (
        <PublishDialog
          {...{ name, definition }}
          agent={stored?.agent}
          newest={newest}
          onRefused={setProblems}
          onPublished={published}
          onClose={() => setPublishing(false)}
        />
      )}
    </>
  )
}

/** Edits a stored agent, or a new one. Only the fields that the person touches are changed. */
export function Editor(props: Props): ReactNode {
  return (
    <Await of={useAgents()}>
      {(agents) => <Form {...props} bases={agents.filter(({ extendable }) => extendable)} />}
    </Await>
  )
}
