import { setTimeout as sleep } from 'node:timers/promises'
import { play } from '../../fixture/model.ts'
import { startStack } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'

const KILLS = 20
const COMMAND_MS = 500
const append = play([
  'bash',
  { command: `echo line >> log; sleep ${COMMAND_MS / 1000}`, description: 'Append' },
])

/** Kills the worker of a command that can only change files, and times the loss to its turn. */
export default async function (): Promise<Figure[]> {
  const stack = await startStack({
    processes: [
      ['session-store'],
      ['session-store', 'api', 'agent-loop', 'llm-gateway'],
      ['tool-executor'],
    ],
  })
  try {
    const times: number[] = []
    for (let kills = 1; kills <= KILLS; kills++) {
      // The first turn places the workspace on the only worker.
      const victim = stack.replica('tool-executor')
      await stack.api.run(append, { session: 'chat' })
      await stack.start(['tool-executor'])
      const { id } = await stack.api.start(append, { session: 'chat' })
      await stack.api.event('chat', 'tool/start', 2 * kills)
      await sleep((Math.random() * COMMAND_MS) / 2)
      const killedAt = Date.now()
      await victim.kill()
      await stack.api.outcome(id)
      const { time } = await stack.api.event('chat', 'tool/result', 2 * kills)
      if (Date.parse(time) < killedAt + COMMAND_MS) throw new Error('the command did not run again')
      times.push(Date.parse(time) - killedAt - COMMAND_MS)
    }
    const log = await (await stack.api.fetch('GET', '/v1/sessions/chat/files/log')).text()
    if (log !== 'line\n'.repeat(2 * KILLS)) throw new Error('a command did not take effect once')
    const measure = 'A command runs again after kill -9 of its worker'
    return [
      {
        measure: `${measure}, worst of ${KILLS}`,
        value: Math.max(...times),
        unit: 'ms',
        target: '≤ 1000',
      },
      { measure: `${measure}, median`, value: median(times), unit: 'ms' },
    ]
  } finally {
    await stack.stop()
  }
}
