import { existsSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import type {
  Context,
  FileChange,
  FileSystem,
  Snapshots,
  TurnPosition,
  WorkspaceHistory,
  WorkspaceRef,
  Workspaces,
} from '@drover/plugin'
import { ignore } from './folder.ts'
import { writeState } from './workspaces.ts'

/** A snapshot of the workspace at one moment, or the reason why none could be taken. */
interface Mark {
  snapshot?: string
  problem?: string
  /** True if the agent's `setup` had run. */
  prepared: boolean
  /** When it was taken, in ms since 1970. */
  time: number
}

/** Numbers the moments in order: 1 is the start of turn 1, 2 its end, and 3 the start of turn 2. */
const momentOf = ({ turn, open }: TurnPosition): number => 2 * turn - (open ? 1 : 0)
const isStart = (moment: number): boolean => moment % 2 === 1

/** The path of a marker file that exists once the agent's `setup` has run. */
export const preparedFile = ({ state }: WorkspaceRef): string => join(state, 'prepared')
/**
 * The path of a marker file that exists from the start of a `setup` until that succeeds or is
 * undone.
 */
export const preparingFile = ({ state }: WorkspaceRef): string => join(state, 'preparing')

/**
 * True if a setup is running, or its worker died. The workspace may then contain credentials, and
 * files that will be removed.
 */
export function isPreparing(workspace: WorkspaceRef): boolean {
  return existsSync(preparingFile(workspace)) && !existsSync(preparedFile(workspace))
}

/** Throws SESSION_BUSY if the workspace's setup has not finished. */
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

  /** The first mark at or after the moment. If there is none, the files have not changed since. */
  async from(moment: number): Promise<Mark | undefined> {
    const next = (await this.moments()).find((other) => other >= moment)
    return next === undefined ? undefined : this.get(next)
  }

  set(moment: number, mark: Mark): Promise<void> {
    return writeState(join(this.folder, `${moment}`), JSON.stringify(mark))
  }
}

/** The marks of every session that has used the workspace. */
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
 * The built-in `WorkspaceHistory`. Every change to a workspace is preceded by `mark`. So the
 * workspace's state at any moment is the next mark or, if there is none, the current files.
 */
export class SnapshotHistory implements WorkspaceHistory {
  readonly #workspaces: Workspaces
  readonly #fs: FileSystem
  readonly #store: Context['store']

  constructor({ workspaces, fs, store }: Pick<Context, 'workspaces' | 'fs' | 'store'>) {
    this.#workspaces = workspaces
    this.#fs = fs
    this.#store = store
  }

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

  async mark(session: SessionInfo, position: TurnPosition, signal?: AbortSignal): Promise<void> {
    const workspace = this.#workspaces.of(session)
    const marks = new Marks(workspace, session.uid)
    const moment = momentOf(position)
    const latest = async (): Promise<number> => (await marks.moments()).at(-1) ?? 0
    if ((await latest()) >= moment) return
    await this.#withLock(workspace, signal, async () => {
      if ((await latest()) < moment) await marks.set(moment, await this.#take(workspace))
    })
  }

  async seal(session: SessionInfo, turn: number): Promise<void> {
    const moments = await new Marks(this.#workspaces.of(session), session.uid).moments()
    if (moments.at(-1) === momentOf({ turn, open: true }))
      await this.mark(session, { turn, open: false })
  }

  async *changesOf(session: SessionInfo, turn: number): AsyncGenerator<FileChange> {
    const workspace = this.#workspaces.of(session)
    const marks = new Marks(workspace, session.uid)
    const start = momentOf({ turn, open: true })
    if (!(await marks.moments()).includes(start)) return
    const after = await this.#withLock(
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
    await this.#withLock(from, undefined, async () => {
      const moments = (await marks.moments()).filter((moment) => moment <= end)
      // Other sessions may have changed a shared workspace before this one next did. They marked it
      // first, so use their mark.
      const isShared = at !== undefined && source.workspace.kind !== 'own' && !moments.includes(end)
      const next = isShared ? await this.#firstMarkAfter(source, at) : undefined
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
    await this.#withLock(workspace, undefined, async () => {
      await rm(new Marks(workspace, session.uid).folder, { recursive: true, force: true })
      const kept = (await allMarks(workspace)).flatMap(({ snapshot }) => snapshot ?? [])
      await this.#fs.snapshots?.keep(workspace, kept)
    })
  }

  /** Takes the lock, since the workspace's sessions may be being removed at the same time. */
  removeNamed(workspace: WorkspaceRef): Promise<void> {
    return this.#withLock(workspace, undefined, () => this.#removeWhole(workspace))
  }

  async #removeWhole(workspace: WorkspaceRef): Promise<void> {
    await this.#fs.remove(workspace)
    await this.#fs.snapshots?.keep(workspace, [])
    // Retry in case another process creates a lock file meanwhile.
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

  /**
   * Never throws: a failed snapshot must not fail the turn. A fork or a diff that needs it reports
   * the problem.
   */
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

  #withLock<T>(
    workspace: WorkspaceRef,
    signal: AbortSignal | undefined,
    task: () => Promise<T>,
  ): Promise<T> {
    return this.#workspaces.exclusive(workspace, 'snapshots', signal, task)
  }
}

/** The services that the `workspace-history` row needs. */
export const inject = ['workspaces', 'fs', 'store']

/** The `workspace-history` row. It provides `ctx.workspaceHistory`. */
export function apply(ctx: Context): void {
  const history = new SnapshotHistory(ctx)
  ctx.provide('workspaceHistory', history)
  ctx.on('workspace/remove', (session) => history.remove(session))
}
