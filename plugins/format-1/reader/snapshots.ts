/** Turns the snapshots of format 1 into trees. */
import { createReadStream } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { OldMark } from '@drover/contracts/format-1'
import { errnoOf, ignore } from '@drover/workspace/folder'
import type { Edit, Tree, Trees } from '@drover/workspace/trees'
import { unrecorded } from '@drover/workspace/unrecorded'

/** One entry of a folder. A snapshot's id names the JSON list of its root's nodes. */
interface Node {
  /** The name's bytes, as Latin-1. */
  name: string
  kind: 'file' | 'folder' | 'link'
  mode: number
  /** The object that holds the file's bytes, the link's target or the folder's nodes. */
  id: string
  modified?: number
}

interface StoredMark {
  snapshot?: string
  /** Why no snapshot could be taken. */
  problem?: string
  prepared: boolean
  time: number
}

/** The marks of all sessions of a workspace, oldest first. `convert` gives a snapshot's tree. */
export async function readMarks(
  state: string,
  convert: (snapshot: string) => Promise<Tree>,
): Promise<OldMark[]> {
  const namesIn = async (...path: string[]) =>
    (await readdir(join(state, 'marks', ...path)).catch(ignore('ENOENT'))) ?? []
  const stored: (StoredMark & Pick<OldMark, 'session' | 'moment'>)[] = []
  for (const session of await namesIn()) {
    const moments = (await namesIn(session)).map(Number).filter(Number.isInteger)
    let time = 0
    for (const moment of moments.sort((a, b) => a - b)) {
      const text = await readFile(join(state, 'marks', session, `${moment}`), 'utf8')
      // Marks were not flushed, so a power cut may have left one empty.
      const mark: StoredMark = text ? JSON.parse(text) : { prepared: false, time }
      // Different machines' clocks may have set the times.
      time = Math.max(time + 1, mark.time)
      stored.push({ ...mark, session, moment, time })
    }
  }
  const marks: OldMark[] = []
  for (const { snapshot, problem, ...mark } of stored.sort((a, b) => a.time - b.time)) {
    const tree = snapshot ? await convert(snapshot) : unrecorded(problem ?? 'it was lost')
    marks.push({ ...mark, tree: tree ?? null })
  }
  return marks
}

/** Builds each tree from the one before, so it uploads only what differs between them. */
export class SnapshotConverter {
  /** The tree of the latest snapshot that was whole. */
  latest: Tree
  #latestId: string | undefined
  readonly #known = new Map<string, Tree>()
  readonly #folder: string
  readonly #trees: Trees
  readonly #draft: string

  constructor(state: string, trees: Trees, draft: string) {
    this.#folder = join(state, 'objects')
    this.#trees = trees
    this.#draft = draft
  }

  /** A damaged snapshot costs the diffs and forks that need it, and not the workspace. */
  async convert(id: string): Promise<Tree> {
    if (this.#known.has(id)) return this.#known.get(id)
    try {
      const edits = this.#edits('', this.#latestId, id)
      this.latest = await this.#trees.edit(this.latest, edits, { draft: this.#draft })
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT' && !(error instanceof SyntaxError)) throw error
      return unrecorded('it was damaged before the upgrade')
    }
    this.#latestId = id
    this.#known.set(id, this.latest)
    return this.latest
  }

  async *#edits(prefix: string, before: string | undefined, after: string): AsyncGenerator<Edit> {
    if (before === after) return
    const [old, now] = await Promise.all([this.#nodes(before), this.#nodes(after)])
    for (const [name, { kind }] of old)
      if (now.get(name)?.kind !== kind) yield { path: prefix + name, to: undefined }
    for (const [name, { kind, mode, id, modified }] of now) {
      const path = prefix + name
      const was = old.get(name)?.kind === kind ? old.get(name) : undefined
      if (kind === 'folder') {
        if (was?.mode !== mode) yield { path, to: { kind, mode } }
        yield* this.#edits(`${path}/`, was?.id, id)
      } else if (was?.id !== id || was.mode !== mode || was.modified !== modified) {
        const object = join(this.#folder, id)
        yield kind === 'link'
          ? { path, to: { kind, mode, target: await readFile(object) } }
          : { path, to: { kind, mode, modified, data: chunksOf(object) } }
      }
    }
  }

  async #nodes(id: string | undefined): Promise<Map<string, Node>> {
    const nodes: Node[] = id ? JSON.parse(await readFile(join(this.#folder, id), 'utf8')) : []
    return new Map(nodes.map((node) => [node.name, node]))
  }
}

/** The file is not opened until it is read. */
async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path)
}
