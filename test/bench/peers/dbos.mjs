// DBOS: a workflow per turn, a step per model call and per tool call. No Conductor, no OTLP.
import { DBOS } from '@dbos-inc/dbos-sdk'

export async function start({ callModel, runTool, pgUrl }) {
  const agent = DBOS.registerWorkflow(
    async (prompt) => {
      const messages = [{ role: 'user', content: prompt }]
      for (;;) {
        const reply = await DBOS.runStep(() => callModel(messages), { name: 'model' })
        messages.push(reply)
        if (!reply.tool_calls) return reply.content
        for (const call of reply.tool_calls)
          messages.push(await DBOS.runStep(() => runTool(call), { name: 'tool' }))
      }
    },
    { name: 'agent' },
  )
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: pgUrl,
    systemDatabasePoolSize: 20,
    enableOTLP: false,
    tracingEnabled: false,
    logLevel: 'error',
  })
  await DBOS.launch()
  return {
    turn: (id, prompt) => DBOS.withNextWorkflowID(id, () => agent(prompt)),
  }
}
