/**
 * A repository's HEAD, refs and index make sense only together, and `git gc` moves its objects. So a
 * `.git` folder that both sides changed is not merged by path. It is one side's, with both sides'
 * objects.
 */
import type { FileChange, FileVersion } from '@drover/plugin'
import type { Edit, MergeRule, Trees } from '@drover/workspace/trees'
import { changesAt, type Sides } from './versions.ts'

const GIT_ENTRY = /^((?:.*\/)?\.git)\/([^/]+)$/
const REF = /^([0-9a-f]{40}|[0-9a-f]{64}) (?:refs\/(.+)|HEAD)$/
const MAX_REFS_BYTES = 16 * 2 ** 20

/** A file of refs, as lines of an object's id and a name. */
async function refsIn(name: string, file: FileVersion | undefined): Promise<string[]> {
  if (!file || file.size > MAX_REFS_BYTES) return []
  const text = Buffer.from(await file.read()).toString('latin1')
  return name === 'packed-refs' ? text.split('\n') : [`${text.trim()} ${name}`]
}

/** Merges the repositories of one child. */
export class Repositories {
  /** The refs that `rescue` has added, under `refs/`. */
  readonly rescued: string[] = []
  readonly #trees: Trees
  readonly #sides: Sides
  /** Whose state each repository gets, by the path of its `.git`. */
  readonly #winners = new Map<string, 'ours' | 'theirs'>()

  constructor(trees: Trees, sides: Sides) {
    this.#trees = trees
    this.#sides = sides
  }

  readonly rule: MergeRule = async (path) => {
    const [, repository, name] = GIT_ENTRY.exec(path) ?? []
    if (!repository) return undefined
    if (!this.#winners.has(repository)) {
      const isChilds =
        (await this.#changes(repository, 'parent').next()).done &&
        !(await this.#changes(repository, 'child').next()).done
      this.#winners.set(repository, isChilds ? 'ours' : 'theirs')
    }
    return name === 'objects' ? 'both' : this.#winners.get(repository)
  }

  /** Where the parent's state was kept, copies the refs that the child moved to `refs/PREFIX/`. */
  async *rescue(prefix: string): AsyncGenerator<Edit> {
    for (const [repository, winner] of this.#winners) {
      if (winner === 'ours') continue
      const folder = Buffer.from(repository).toString('latin1')
      for (const [name, id] of await this.#movedRefs(repository)) {
        const ref = `refs/${prefix}/${name}`
        this.rescued.push(Buffer.from(ref, 'latin1').toString())
        const data = Buffer.from(`${id}\n`)
        yield { path: `${folder}/${ref}`, to: { kind: 'file', mode: 0o644, data } }
      }
    }
  }

  /** `packed-refs` comes before `refs/`, whose files override it. */
  async #movedRefs(repository: string): Promise<Map<string, string>> {
    const [old, now] = [new Map<string, string>(), new Map<string, string>()]
    for await (const change of this.#changes(repository, 'child')) {
      const path = Buffer.from(change.pathBytes ?? change.path)
      const file = path.toString('latin1', Buffer.byteLength(repository) + 1)
      if (!/^(HEAD$|packed-refs$|refs\/)/.test(file)) continue
      for (const [refs, version] of [
        [old, change.before],
        [now, change.after],
      ] as const)
        for (const line of await refsIn(file, version)) {
          const [, id, name = 'HEAD'] = REF.exec(line) ?? []
          if (id && !/(^|\/)(\.|\/|$)/.test(name)) refs.set(name, id)
        }
    }
    return new Map([...now].filter(([name, id]) => old.get(name) !== id))
  }

  /** Git rewrites its index when it only reads, so that is no change. Nor are objects. */
  async *#changes(repository: string, side: 'child' | 'parent'): AsyncGenerator<FileChange> {
    const { base, [side]: tree } = this.#sides
    for await (const change of changesAt(this.#trees, base, tree, [repository]))
      if (!/^\/(index$|objects\/)/.test(change.path.slice(repository.length))) yield change
  }
}
