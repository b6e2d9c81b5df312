import { existsSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import { ignore } from './folder.ts'
import type {
  FileChange,
  FileSystem,
  Snapshots,
  TurnPosition,
  WorkspaceHistory,
  WorkspaceRef,
  Workspaces,
} from './providers.ts'
import { writeState } from './workspaces.ts'

/** The workspace at one moment, or why that is not known. */
interface Mark {
  snapshot?: string
  problem?: string
  /** The agent's `setup` had run. */
  prepared: boolean
  /** When it was taken, in ms since 1970. */
  time: number
}

/** Moments in order: 1 is the start of turn 1, 2 its end, 3 the start of turn 2. */
const momentOf = ({ turn, open }: TurnPosition): number => 2 * turn - (open ? 1 : 0)
const isStart = (moment: number): boolean => moment % 2 === 1

/** It exists once the agent's `setup` has run. */
export const preparedFile = ({ state }: WorkspaceRef): string => join(state, 'prepared')
/** It exists from the start of an attempt at `setup` until that has succeeded or been undone. */
export const preparingFile = ({ state }: WorkspaceRef): string => join(state, 'preparing')

/** A setup is under way, or its worker died. Its files may still hold its credentials, and may yet be undone. */
export function isPreparing(workspace: WorkspaceRef): boolean {
  return existsSync(preparingFile(workspace)) && !existsSync(preparedFile(workspace))
}

export function refuseIfPreparing(workspace: WorkspaceRef): void {
  if (isPreparing(workspace))
    throw new DroverError(
      'SESSION_BUSY',
      "the workspace's setup has not finished. Try again once it has",
    )
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ignore('ENOENT'))) ?? []
}

/** One session's marks, each a file named for its moment. */
class Marks {
  readonly folder: string

  constructor(workspace: WorkspaceRef, uid: string) {
    this.folder = join(workspace.state, 'marks', uid)
  }

  async moments(): Promise<number[]> {
    return (await namesIn(this.folder))
      .map(Number)
      .filter(Number.isInteger)
      .sort((a, b) => a - b)
  }

  async get(moment: number): Promise<Mark> {
    return JSON.parse(await readFile(join(this.folder, `${moment}`), 'utf8'))
  }

  /** The first at or after the moment. With none, nothing has been changed since. */
  async from(moment: number): Promise<Mark | undefined> {
    const next = (await this.moments()).find((other) => other >= moment)
    return next === undefined ? undefined : this.get(next)
  }

  set(moment: number, mark: Mark): Promise<void> {
    return writeState(join(this.folder, `${moment}`), JSON.stringify(mark))
  }
}

/** Of every session that has worked there. */
async function allMarks(workspace: WorkspaceRef): Promise<Mark[]> {
  const all: Mark[] = []
  for (const uid of await namesIn(join(workspace.state, 'marks'))) {
    const marks = new Marks(workspace, uid)
    for (const moment of await marks.moments()) all.push(await marks.get(moment))
  }
  return all
}

function snapshotOf({ snapshot, problem }: Mark): string {
  if (snapshot) return snapshot
  throw new DroverError(
    'CONFLICT',
    `there is no snapshot of the workspace at that point: ${problem}`,
  )
}

/**
 * What a workspace was like at each turn. Whoever is about to change it calls `mark` first, so the workspace at any
 * moment is the next mark or, with none, the files as they are. A turn that changes nothing costs nothing.
 */
class SnapshotHistory implements WorkspaceHistory {
  readonly #workspaces: Workspaces
  readonly #fs: FileSystem
  readonly #store: Context['store']

  constructor({ workspaces, fs, store }: Pick<Context, 'workspaces' | 'fs' | 'store'>) {
    this.#workspaces = workspaces
    this.#fs = fs
    this.#store = store
  }

  /** Where the log stands at `until`, or now. `start` is the seq of that turn's start. */
  async positionOf(
    session: SessionInfo,
    until?: number,
  ): Promise<TurnPosition & { start: number }> {
    const events = await this.#store.read(session, { types: ['turn/start', 'turn/end'], until })
    const start = events.findLast((event) => event.type === 'turn/start')
    return {
      turn: start?.data.turn ?? 0,
      start: start?.seq ?? 0,
      open: events.at(-1)?.type === 'turn/start',
    }
  }

  /** Records the workspace for this position, unless that has been done. */
  async mark(session: SessionInfo, position: TurnPosition, signal?: AbortSignal): Promise<void> {
    const workspace = this.#workspaces.of(session)
    const marks = new Marks(workspace, session.uid)
    const moment = momentOf(position)
    const latest = async (): Promise<number> => (await marks.moments()).at(-1) ?? 0
    if ((await latest()) >= moment) return
    await this.#alone(workspace, signal, async () => {
      if ((await latest()) < moment) await marks.set(moment, await this.#take(workspace))
    })
  }

  /** Marks the end of a turn whose start was marked, so that what others change later is not put down to it. */
  async seal(session: SessionInfo, turn: number): Promise<void> {
    const moments = await new Marks(this.#workspaces.of(session), session.uid).moments()
    if (moments.at(-1) === momentOf({ turn, open: true }))
      await this.mark(session, { turn, open: false })
  }

  /** What the turn changed, or has changed so far. */
  async *changesOf(session: SessionInfo, turn: number): AsyncGenerator<FileChange> {
    const workspace = this.#workspaces.of(session)
    const marks = new Marks(workspace, session.uid)
    const start = momentOf({ turn, open: true })
    if (!(await marks.moments()).includes(start)) return
    const after = await this.#alone(
      workspace,
      undefined,
      async () => (await marks.from(start + 1)) ?? this.#take(workspace),
    )
    yield* this.#snapshots().changes(
      workspace,
      snapshotOf(await marks.get(start)),
      snapshotOf(after),
    )
  }

  /** Gives `fork` the workspace as it was at the seq `at`, which follows the turn, or as it is until the next turn changes it. */
  async fork(
    source: SessionInfo,
    fork: SessionInfo,
    turn: number,
    at: number | undefined,
  ): Promise<void> {
    const [from, to] = [this.#workspaces.of(source), this.#workspaces.of(fork)]
    const [marks, inherited] = [new Marks(from, source.uid), new Marks(to, fork.uid)]
    const end = momentOf({ turn, open: false })
    const snapshots = this.#snapshots()
    await this.#alone(from, undefined, async () => {
      const moments = (await marks.moments()).filter((moment) => moment <= end)
      // Others may have changed a shared workspace before this session next did. They too marked it first.
      const isOthersToo =
        at !== undefined && source.workspace.kind !== 'own' && !moments.includes(end)
      const next = isOthersToo ? await this.#firstMarkAfter(source, at) : undefined
      const state =
        next ?? (await marks.from(at === undefined ? end + 1 : end)) ?? (await this.#take(from))
      const past = new Map<number, Mark>()
      for (const moment of moments) past.set(moment, await marks.get(moment))
      if (isStart(moments.at(-1) ?? 0)) past.set(end, state)
      const others = [...past.values()].flatMap(({ snapshot }) => snapshot ?? [])
      await snapshots.fork(from, to, snapshotOf(state), others)
      for (const [moment, mark] of past) await inherited.set(moment, mark)
      if (state.prepared || from.host) await writeState(preparedFile(to), '')
    })
  }

  async remove(session: SessionInfo): Promise<void> {
    const workspace = this.#workspaces.of(session)
    if (session.workspace.kind === 'own') return this.#removeWhole(workspace)
    if (!existsSync(workspace.state)) return
    await this.#alone(workspace, undefined, async () => {
      await rm(new Marks(workspace, session.uid).folder, { recursive: true, force: true })
      const kept = (await allMarks(workspace)).flatMap(({ snapshot }) => snapshot ?? [])
      await this.#fs.snapshots?.keep(workspace, kept)
    })
  }

  /** Deletes a named workspace's files and snapshots. It takes the lock, since its sessions may be being removed too. */
  removeNamed(workspace: WorkspaceRef): Promise<void> {
    return this.#alone(workspace, undefined, () => this.#removeWhole(workspace))
  }

  async #removeWhole(workspace: WorkspaceRef): Promise<void> {
    await this.#fs.remove(workspace)
    await this.#fs.snapshots?.keep(workspace, [])
    // A retry is for a lock file that another process creates meanwhile.
    await rm(workspace.state, { recursive: true, force: true, maxRetries: 3 })
  }

  async #firstMarkAfter(session: SessionInfo, seq: number): Promise<Mark | undefined> {
    const [event] = await this.#store.read(session, { after: seq - 1, until: seq })
    const marks = await allMarks(this.#workspaces.of(session))
    return marks
      .sort((a, b) => a.time - b.time)
      .find(({ time }) => event && time >= Date.parse(event.time))
  }

  #snapshots(): Snapshots {
    if (this.#fs.snapshots) return this.#fs.snapshots
    throw new DroverError('CONFLICT', 'this deployment takes no snapshots of workspaces')
  }

  /** A snapshot that fails costs a fork or a diff, which then says why. It must not cost the turn. */
  async #take(workspace: WorkspaceRef): Promise<Mark> {
    const known = { prepared: existsSync(preparedFile(workspace)), time: Date.now() }
    try {
      refuseIfPreparing(workspace)
      const snapshot = await this.#snapshots().take(workspace)
      // A setup may have begun meanwhile.
      refuseIfPreparing(workspace)
      return { snapshot, ...known }
    } catch (error) {
      return {
        problem: (error as NodeJS.ErrnoException).errno
          ? (error as NodeJS.ErrnoException).code
          : messageOf(error),
        ...known,
      }
    }
  }

  #alone<T>(
    workspace: WorkspaceRef,
    signal: AbortSignal | undefined,
    task: () => Promise<T>,
  ): Promise<T> {
    return this.#workspaces.exclusive(workspace, 'snapshots', signal, task)
  }
}

export const inject = ['workspaces', 'fs', 'store']

export function apply(ctx: Context): void {
  const history = new SnapshotHistory(ctx)
  ctx.provide('workspaceHistory', history)
  ctx.on('workspace/remove', (session) => history.remove(session))
}
