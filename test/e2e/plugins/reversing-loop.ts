import { type Context, type EventDraft, fold, INITIAL_STATE, textOf } from 'drover-harness/plugin'

export const service = 'agent-loop'

/** A whole loop: it answers each message with the message reversed, and needs no model. */
export function apply(ctx: Context): void {
  ctx.provide('agentFactory', {
    async drive(session) {
      const usage = { inputTokens: 0, outputTokens: 0 }
      for (let state = INITIAL_STATE; session.held; ) {
        state = fold(await session.take(), state)
        const events = state.inbox.flatMap(({ id, content, run }, index): EventDraft[] => {
          const turn = state.turns + index + 1
          const ending = { reason: 'completed', usage } as const
          return [
            { type: 'turn/start', data: { turn } },
            { type: 'user/message', data: { id, content } },
            {
              type: 'assistant/message',
              data: { text: [...textOf(content)].reverse().join(''), toolCalls: [], usage },
            },
            ...(run
              ? [{ type: 'run/finished', data: { id: run, answered: true, ...ending } } as const]
              : []),
            { type: 'turn/end', data: { turn, ...ending } },
          ]
        })
        await session.commit(events, { kind: 'rest' })
      }
    },
  })
}
