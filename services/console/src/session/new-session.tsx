import { type ReactNode, useState } from 'react'
import { Composer } from '../chat/composer.tsx'
import { Await, useLoad, useSigned } from '../shell/data.tsx'
import { navigate } from '../shell/router.tsx'

export function NewSession(): ReactNode {
  const { drover } = useSigned()
  const agents = useLoad('agents', (signal) => drover.agents({ signal }))
  const [chosen, setChosen] = useState<string>()
  const [workspace, setWorkspace] = useState('')
  return (
    <div className="centred">
      <title>New session · Drover</title>
      <Await of={agents}>
        {(all) => {
          const agent = all.find(({ name }) => name === (chosen ?? 'default')) ?? all[0]
          if (!agent) return <p className="empty">No agent is open to this tenant.</p>
          return (
            <div className="stack new-session">
              <h1>What should the agent do?</h1>
              <Composer
                onSend={async (content) => {
                  const { session } = await drover.start({
                    content,
                    agent: agent.name,
                    workspace: workspace.trim() || undefined,
                  })
                  navigate(`/sessions/${session}`)
                }}
              />
              <div className="row wrap">
                <label className="row">
                  Agent
                  <select value={agent.name} onChange={(event) => setChosen(event.target.value)}>
                    {all.map(({ name }) => (
                      <option key={name}>{name}</option>
                    ))}
                  </select>
                </label>
                <label className="row">
                  Workspace
                  <input
                    placeholder="Its own, or a name"
                    value={workspace}
                    onChange={(event) => setWorkspace(event.target.value)}
                  />
                </label>
              </div>
              <p className="muted">{agent.description}</p>
            </div>
          )
        }}
      </Await>
    </div>
  )
}
