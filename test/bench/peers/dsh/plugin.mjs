// Runs inside DeepSeek Harness, in place of its one-shot runner. It takes a turn for each message from its parent.
import { createUserMessage } from '@deepseek-ai/dsh-llm'

export const name = 'bench'
export const inject = ['agentDefaultModel', 'agents', 'sessions']

export function apply(ctx) {
  async function turn({ id, text }) {
    const { provider, model } = ctx.agentDefaultModel.currentSelection()
    const { agent } = await ctx.agents.create({
      sessionId: id,
      meta: { cwd: process.cwd() },
      agentOptions: { provider, model },
    })
    agent.followup(
      createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } }),
    )
    await agent.whenIdle()
    await ctx.sessions.flush(agent.session)
    const dataOf = (wanted) =>
      agent.session.events.flatMap(({ type, data }) => (type === wanted ? data : []))
    const failure = dataOf('tool/result').find(({ message }) => message.content[0].isError)
    return failure
      ? JSON.stringify(failure)
      : dataOf('assistant/message').at(-1).message.content[0].text
  }
  process.on('message', async (request) => process.send(await turn(request)))
  process.on('disconnect', () => process.exit())
  ctx
    .get('loader')
    .await()
    .then(() => process.send('ready'))
}
