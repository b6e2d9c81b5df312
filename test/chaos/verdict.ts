import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { NatsClient } from '../fixture/nats.ts'
import type { Callers } from './callers.ts'
import { type Deployment, UNSAFE } from './deployment.ts'
import { checkFiles, FILE } from './files.ts'
import { check, checkAfterLoss, type Event, type Evidence } from './invariants.ts'
import { type Started, stopSchedules } from './schedules.ts'
import { checkSchedule, checkSleeps } from './timers.ts'

async function judgeFiles(callers: Callers, logs: Evidence['logs']) {
  const violations = []
  for (const used of callers.workspaces.values()) {
    const sessions = [...used.sessions]
    const read = (path: string) => callers.download(sessions[0]!, path)
    const uploads = await Promise.all(
      used.uploads.map(async (path) => ({ path, intact: (await read(path)) === path })),
    )
    violations.push(...checkFiles(logs, { sessions, text: await read(FILE), uploads }))
  }
  return violations
}

/** Reads every log, and the stream, until they pass or `deadline` has: the relay may still be at work. */
export async function judge(
  { stack }: Deployment,
  callers: Callers,
  bus: NatsClient,
  schedules: readonly Started[],
  minimum: Evidence['minimum'],
  deadline: number,
) {
  const fired = await stopSchedules(stack, callers, schedules, deadline)
  const logs = new Map<string, Event[]>()
  for (let suspects = [...callers.sessions]; ; await sleep(1000)) {
    const sessions = suspects.values()
    const reader = async () => {
      for (const session of sessions) {
        const log: Event[] =
          (await callers.unlessLost(callers.ask('GET', `/v1/sessions/${session}/events`)))?.items ??
          []
        logs.set(session, log)
        // A failover can take a turn back to its approval after its caller has seen it end.
        if (callers.lossy && log.length > 0 && log.at(-1)?.type !== 'turn/end')
          await callers.unlessLost(callers.approve(session))
      }
    }
    await Promise.all(Array.from({ length: 8 }, reader))
    const stream = await bus.read('DROVER_EVENTS', 'drover.events.>').catch((cause) => {
      if (Date.now() > deadline)
        throw new Error('the event stream could not be read, so it has not been checked', { cause })
      return []
    })
    const { outcomes, clients } = callers
    const violations = (callers.lossy ? checkAfterLoss : check)({
      logs,
      accepted: callers.accepted,
      outcomes,
      clients,
      stream,
      effects: stack.effects(),
      unsafe: UNSAFE,
      minimum,
    })
    if (violations.length === 0 || Date.now() > deadline) {
      if (!callers.lossy)
        violations.push(
          ...(await judgeFiles(callers, logs)),
          ...checkSleeps(logs),
          ...fired.flatMap((schedule) => checkSchedule(logs, schedule)),
        )
      return { logs, violations }
    }
    suspects = [...new Set(violations.flatMap(({ session }) => session ?? []))]
  }
}

/** Writes down all that may tell a failure's cause, and returns the folder. */
export async function keepEvidence(
  { stack, nats }: Deployment,
  bus: NatsClient,
  texts: Record<string, string>,
): Promise<string> {
  const dir = mkdtempSync(join(tmpdir(), 'drover-chaos-'))
  const save = async (name: string, read: () => unknown) => {
    const value = await Promise.try(read).catch(String)
    writeFileSync(
      join(dir, name),
      typeof value === 'string' ? value : JSON.stringify(value, null, 1),
    )
  }
  for (const [name, text] of Object.entries(texts)) await save(name, () => text)
  for (const [index, { services, output }] of stack.replicas.entries())
    await save(`${index}-${services.join('+')}.log`, () => output)
  for (const [index, { process }] of nats.entries())
    await save(`nats-${index}.log`, () => process.output)
  await save('postgres.log', () => stack.servers.postgres.process.output)
  await save('pending.json', () =>
    stack.query(`select * from sessions where state <> 'idle' or unrelayed limit 200`),
  )
  await save('jobs.json', () => stack.query('select * from jobs limit 200'))
  await save('streams.json', async () => Array.fromAsync((await bus.manager()).streams.list()))
  await save('queues.json', async () =>
    Array.fromAsync((await bus.manager()).consumers.list('DROVER_WORK')),
  )
  return dir
}
