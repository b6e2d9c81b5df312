import type { AgentSummary } from '@drover/contracts/fleet'
import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'
import { Composer } from '../chat/composer.tsx'
import { draftOf } from '../chat/drafts.ts'
import { useApi, useWrite } from '../shell/api.ts'
import { navigate, useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Select, TextField } from '../ui/fields.tsx'
import { Page } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { UploadMenu } from '../workspace/upload-menu.tsx'
import { type Picked, upload } from '../workspace/uploads.tsx'
import './session.css'

function Form({ agents }: { agents: AgentSummary[] }): ReactNode {
  const { drover, me } = useSigned()
  const [params, setParams] = useParams()
  const names = agents.map(({ name }) => name)
  const agent = params.agent ?? (names.includes('default') ? 'default' : (names[0] as string))
  const { description, model } = agents.find(({ name }) => name === agent.split('@')[0]) ?? {}
  const request = { agent, workspace: params.workspace?.trim() || undefined }
  const draft = draftOf(me)
  // Files need a session to go to. The draft moves there, to be sent once they have arrived.
  const uploading = useWrite(async (_, files: Picked[]) => {
    const session = await drover.create(request)
    await draft.moveTo(draftOf(me, session.id))
    navigate(`/sessions/${session.id}/workspace`)
    await upload(session, files)
  })
  return (
    <div className="centred">
      <div className="new-session stack">
        <h2>What should the agent do?</h2>
        <Composer
          draft={draft}
          onSend={async (content, options) => {
            const idempotencyKey = `${options.idempotencyKey} ${encodeURIComponent(JSON.stringify(request))}`
            const { session } = await drover.start({ content, ...request }, { idempotencyKey })
            navigate(`/sessions/${session}`)
          }}
        />
        <div className="new-session-options row wrap">
          <Select
            label="Agent"
            options={[...new Set([...names, agent])]}
            value={agent}
            onChange={(chosen) => setParams({ agent: chosen })}
          />
          <TextField
            label="Workspace"
            placeholder="Its own, or a name"
            maxLength={128}
            defaultValue={params.workspace}
            onChange={(workspace) => setParams({ workspace })}
          />
          <UploadMenu
            label="Start with files"
            isPending={uploading.isPending}
            onPick={uploading.mutate}
          />
        </div>
        <p className="muted">{[description, model].filter(Boolean).join(' · ')}</p>
      </div>
    </div>
  )
}

export function NewSession(): ReactNode {
  const agents = useApi(['agents'], (drover, request) => drover.agents(request))
  return (
    <Page title="New session">
      <Await of={agents}>
        {(all) =>
          all.length > 0 ? (
            <Form agents={all} />
          ) : (
            <Empty icon={Bot} title="There is no agent that you can use">
              Ask an admin to open one to you.
            </Empty>
          )
        }
      </Await>
    </Page>
  )
}
