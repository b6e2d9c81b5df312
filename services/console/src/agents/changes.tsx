import type { AgentDefinition, AgentVersion } from '@drover/client'
import { createTwoFilesPatch } from 'diff'
import type { ReactNode } from 'react'
import { useParams } from '../shell/router.tsx'
import { Diff } from '../text/diff.tsx'
import { Select } from '../ui/fields.tsx'
import { ScrollRegion } from '../ui/scroll-region.tsx'
import { Time } from '../ui/time.tsx'
import { versionOptions } from './agent-select.tsx'
import { differences, PROMPT } from './fields.ts'

/** A prompt may be long, so only the lines around each change are shown. */
function patchOf({ before, after }: { before: string; after: string }): string {
  return createTwoFilesPatch(
    PROMPT.label,
    PROMPT.label,
    before && `${before}\n`,
    after && `${after}\n`,
  )
}

/** Each field that differs between two definitions. */
export function DefinitionDiff(sides: {
  before?: AgentDefinition
  after: AgentDefinition
}): ReactNode {
  const changes = differences(sides.before, sides.after)
  if (changes.length === 0) return <p className="muted">There is no difference.</p>
  const prompt = changes.find(({ field }) => field === PROMPT)
  const others = changes.filter((change) => change !== prompt)
  const unset = <span className="muted">not set</span>
  return (
    <>
      {others.length > 0 && (
        <table className="setting-changes" aria-label="Changed settings">
          <thead>
            <tr>
              <th>Setting</th>
              <th>Before</th>
              <th>After</th>
            </tr>
          </thead>
          <tbody>
            {others.map(({ field, before, after }) => (
              <tr key={field.path}>
                <th scope="row">{field.label}</th>
                <td>{before ? <del>{before}</del> : unset}</td>
                <td>{after ? <ins>{after}</ins> : unset}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {prompt && <Diff patch={patchOf(prompt)} />}
    </>
  )
}

/** The diff between any two versions. From nothing, it is all of a version. */
export function Changes({ versions }: { versions: AgentVersion[] }): ReactNode {
  const [params, setParams] = useParams()
  const find = (number?: string) => versions.find(({ version }) => `${version}` === number)
  const to = find(params.to) ?? versions.at(-1)
  if (!to) return null
  const from = find(params.from ?? `${to.version - 1}`)
  const options = versionOptions(versions.length)
  return (
    <>
      <div className="toolbar">
        <Select
          label="From"
          hideLabel
          value={from?.version ?? 0}
          options={[...options, ['0', 'Nothing']]}
          onChange={(from) => setParams({ from })}
        />
        <span className="muted">to</span>
        <Select
          label="To"
          hideLabel
          value={to.version}
          options={options}
          onChange={(to) => setParams({ from: from?.version ?? 0, to })}
        />
        <span className="muted">
          published by {to.principal}, <Time at={to.createdAt} />
        </span>
      </div>
      <ScrollRegion className="scroll" label="Diff">
        <div className="column stack">
          <DefinitionDiff before={from?.definition} after={to.definition} />
        </div>
      </ScrollRegion>
    </>
  )
}
