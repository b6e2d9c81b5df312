import { actorOf } from '@drover/contracts/actor'
import { textOf } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { CommandResult, RunCommand } from '@drover/contracts/reruns'
import { type Context, derivedId, type z } from '@drover/plugin'
import { lastEvent, noSuchSession, workspaceAt } from '@drover/plugin/store'
import { NO_USAGE } from '@drover/session/usage'
import type { Parts } from './play.ts'
import { playerOf } from './tables.ts'

/**
 * Runs a command in a fork of the session that played a turn. It is logged as a call of `bash`, so
 * the agent's pool, sandbox, limits and policy apply to it, and it survives a crash as any call does.
 */
export async function runCommand(
  { persistence, journal, roster }: Context,
  { recordings, players }: Parts,
  { caller, id, turn, key, request }: z.infer<typeof RunCommand.params>,
  signal: AbortSignal,
): Promise<CommandResult> {
  const { tenant } = caller
  const ref = { tenant, id, turn }
  const played = (await persistence.find({ tenant, id: playerOf(ref) }))?.info
  if (!played) throw noSuchSession({ id: playerOf(ref) })
  const { files, settings } = await recordings.get(ref)
  if (!files) throw new DroverError('CONFLICT', `the recording of turn ${turn} has no files`)
  const { agent, ...input } = request
  const choice = agent ? await roster.choose(agent, tenant) : settings.choice
  await roster.require(choice, caller)

  const end = await lastEvent(persistence, played, 'turn/end')
  const at = Math.max(end?.seq ?? 0, 1)
  const session = await players.create(
    {
      id: derivedId(`command ${played.uid} ${key}`),
      source: played,
      at,
      choice,
      rerun: played.rerun,
      files: (tx) => workspaceAt(tx, played, { seq: 2 ** 31 - 1, time: 'infinity' }),
    },
    request,
  )
  const call = { callId: 'command', name: 'bash' }
  const toolCalls = [{ ...call, arguments: JSON.stringify(input) }]
  const events: EventDraft[] = [
    {
      type: 'turn/start',
      data: { turn: Math.max(turn, end?.data.turn ?? 0) + 1, ...actorOf(caller) },
    },
    { type: 'step/start', data: { step: 1 } },
    { type: 'assistant/message', data: { text: '', toolCalls, usage: NO_USAGE, finish: 'stop' } },
    { type: 'tool/call', data: { ...call, pool: roster.get(choice.agent).pool } },
  ]
  const operation = { kind: 'input' as const, events, admitted: true }
  const write = () => journal.write(session.uid, { operation, key: 'rerun/command' })
  await players.whenSpare(tenant, write, signal)
  await players.untilIdle(session)

  const result = (await lastEvent(persistence, session, 'tool/result'))?.data
  if (!result) throw noSuchSession(session)
  const { presentation, content } = result
  const exitCode = presentation?.kind === 'terminal' ? presentation.exitCode : undefined
  return { exitCode: exitCode ?? null, output: textOf(content) }
}
