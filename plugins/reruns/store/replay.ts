import type { Content } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import type { TreeId } from '@drover/contracts/workspaces'
import type { Context, ToolResult } from '@drover/plugin'
import { lastEvent, noSuchSession, readEvents } from '@drover/plugin/store'
import { editNote } from '@drover/session/conversation'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import type { AskedCall } from '../methods.ts'
import { type Answer, rule } from './match.ts'
import type { Recording, Recordings } from './recordings.ts'
import { keyOf, reported } from './turn.ts'

function imagesIn(content: Content): string[] {
  if (typeof content === 'string') return []
  return content.flatMap((part) => (part.type === 'image' && part.blob) || [])
}

const isSteer = (event: EventDraft): boolean =>
  event.type === 'inbox/added' && event.data.mode === 'steer'

/** Stands in for the outside world while a session plays a turn. Each method is safe to repeat. */
export class Replay {
  readonly #ctx: Pick<Context, 'persistence' | 'journal' | 'workspaceStore'>
  readonly #recordings: Recordings

  constructor({ persistence, journal, workspaceStore }: Context, recordings: Recordings) {
    this.#ctx = { persistence, journal, workspaceStore }
    this.#recordings = recordings
  }

  /** Adds the input that the recording took in a step. Returns false if it has been added before. */
  async deliver(session: SessionInfo, step: number): Promise<boolean> {
    const { source, inputs } = await this.#recordingOf(session)
    const events = inputs.get(step)
    if (!events) return false
    for (const event of events)
      if (event.type === 'inbox/added')
        await this.#copyBlobs(source, session, imagesIn(event.data.content))
    return this.#write(session, `rerun/input ${step}`, events)
  }

  async enterStep(session: SessionInfo, step: number): Promise<boolean> {
    const { reason, steps } = (await this.#recordingOf(session)).turn.report
    if (reason === 'cancelled' && step > steps) return false
    if (step > 1) await this.deliver(session, step)
    return true
  }

  /** A model that needs fewer steps than the recording must still hear its caller's steers. */
  async steerAfter(session: SessionInfo, last: number): Promise<void> {
    const { inputs, turn } = await this.#recordingOf(session)
    // A hook steered here in the recording. A later steer would take the place of that one.
    if (turn.steeredByHooks.has(last + 1)) return void (await this.deliver(session, last + 1))
    for (const [step, events] of inputs)
      if (step > last && events.some(isSteer) && (await this.deliver(session, step))) return
  }

  async answer(call: AskedCall): Promise<ToolResult | undefined> {
    const { session, mayRun, usesWorkspace } = call
    const recording = await this.#recordingOf(session)
    const { files } = recording
    const answers = recording.answers.get(keyOf(call)) ?? []
    const workspace = { tenant: session.tenant, key: workspaceKeyOf(session) }
    const [repeats, state] = await Promise.all([
      answers.length > (mayRun ? 0 : 1) ? this.#repeatsOf(call, recording) : 0,
      usesWorkspace || files?.changes.length ? this.#ctx.workspaceStore.get(workspace) : undefined,
    ])
    const tree = state?.tree ?? null
    const ruling = rule({ ...call, answers, repeats, files, tree })
    if (ruling.kind === 'diverge') {
      // The cancel closes this call and the others of its reply, so nothing more of the turn runs.
      await this.#write(session, 'rerun/diverged', [
        { type: 'rerun/diverged', data: { ...reported(call), reason: ruling.reason } },
        { type: 'cancel/requested', data: {} },
      ])
      return { isError: true, code: 'CANCELLED', content: ruling.reason }
    }
    if (state && ruling.tree !== undefined && ruling.tree !== tree) {
      // A call that ran beside this one has moved the files, so the ruling may be out of date.
      if (!(await this.#move(session, tree, ruling.tree))) return this.answer(call)
    }
    return ruling.kind === 'run' ? undefined : this.#resultOf(call, recording, ruling.answer)
  }

  #recordingOf({ tenant, id, rerun }: SessionInfo): Promise<Recording> {
    if (!rerun) throw new DroverError('INVALID_REQUEST', `"${id}" is not part of a rerun`)
    return this.#recordings.get({ tenant, ...rerun })
  }

  async #write({ uid }: SessionRef, key: string, events: EventDraft[]): Promise<boolean> {
    const operation = { kind: 'input' as const, events, admitted: true }
    return (await this.#ctx.journal.write(uid, { operation, key })).status === 'committed'
  }

  async #repeatsOf(call: AskedCall, { turn }: Recording): Promise<number> {
    const key = keyOf(call)
    const query = { after: turn.start.seq, types: ['assistant/message'] as const }
    let repeats = 0
    for await (const { data } of readEvents(this.#ctx.persistence, call.session, query))
      for (const earlier of data.toolCalls) {
        if (earlier.callId === call.callId) return repeats
        if (earlier.name === call.name && keyOf(earlier) === key) repeats++
      }
    return repeats
  }

  /** Returns false if the workspace is no longer at `base`. */
  async #move(session: SessionInfo, base: TreeId, tree: TreeId): Promise<boolean> {
    const { journal, workspaceStore } = this.#ctx
    const { tenant, uid } = session
    const { draft } = await workspaceStore.openDraft({ tenant, key: workspaceKeyOf(session) })
    const { status } = await journal.write(uid, {
      operation: { kind: 'input', events: [], admitted: true },
      files: { draft, base, tree, cause: 'call' },
    })
    if (status === 'committed') return true
    await workspaceStore.dropDraft(tenant, draft)
    if (status === 'gone') throw noSuchSession(session)
    return false
  }

  async #resultOf(
    call: AskedCall,
    { source, turn }: Recording,
    answer: Answer,
  ): Promise<ToolResult> {
    const { seq } = answer.result
    const recorded =
      turn.results.get(seq) ??
      (await lastEvent(this.#ctx.persistence, source, 'tool/result', seq))?.data
    if (!recorded) throw noSuchSession(source)
    const { callId: _, arguments: __, ...result } = recorded
    const blobs = imagesIn(result.content).concat(result.spill?.blob ?? [])
    await this.#copyBlobs(source, call.session, blobs)
    if (!answer.edit) return result
    const note = editNote(call.name, call.callId, answer.edit)
    return { ...result, context: [note, ...(result.context ?? [])] }
  }

  async #copyBlobs(from: SessionRef, to: SessionRef, names: readonly string[]): Promise<void> {
    const { persistence } = this.#ctx
    for (const name of names) {
      const bytes = await persistence.getBlob(from, name)
      if (bytes) await persistence.putBlob(to, name, bytes)
    }
  }
}
