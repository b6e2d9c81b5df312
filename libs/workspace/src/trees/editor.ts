import { checkDepth, type Entry, newEntry, pathIn } from './entries.ts'
import type { PackReader } from './pack-reader.ts'
import type { PackWriter } from './pack-writer.ts'
import type { NewEntry } from './types.ts'

/** An entry that is being edited. A folder has `children` once an edit has reached into it. */
interface Node {
  entry: Entry
  children?: Map<string, Node>
}

/** Changes entries of a tree in memory, then stores the listings that differ. */
export class Editor {
  readonly #reader: PackReader
  readonly #writer: PackWriter
  readonly #root: Node

  constructor(reader: PackReader, writer: PackWriter, root: Entry) {
    this.#reader = reader
    this.#writer = writer
    this.#root = { entry: root }
  }

  async set(path: string, to: NewEntry | undefined): Promise<void> {
    const now = Date.now()
    const names = path.split('/')
    const name = names.pop() as string
    checkDepth(names.length + (to?.kind === 'folder' ? 1 : 0))
    let [folder, here] = [this.#root, '']
    const put = (name: string, node: Node | undefined): void => {
      // As on a disk, a folder's time is that of the last change to its names.
      if (!node || !folder.children?.has(name))
        folder.entry = { ...folder.entry, mtime: now * 1000 }
      if (node) folder.children?.set(name, node)
      else folder.children?.delete(name)
    }
    for (const step of names) {
      let next = (await this.#childrenOf(folder, here)).get(step)
      if (next?.entry.kind !== 'folder') {
        if (!to) return
        next = { entry: newEntry(step, 'folder', 0o755, now * 1000) }
        put(step, next)
      }
      ;[folder, here] = [next, pathIn(here, step)]
    }
    const existing = (await this.#childrenOf(folder, here)).get(name)
    if (!to) return existing && put(name, undefined)
    const entry = newEntry(name, to.kind, to.mode, Math.floor((to.modified ?? now) * 1000))
    if (to.kind === 'file') put(name, { entry: await this.#writer.file(entry, to.data) })
    else if (to.kind === 'link')
      put(name, {
        entry: { ...entry, mode: 0o777, target: Buffer.from(to.target).toString('latin1') },
      })
    else if (existing?.entry.kind !== 'folder') put(name, { entry })
    else existing.entry = { ...existing.entry, mode: entry.mode, mtime: entry.mtime }
  }

  /** Returns the new root. */
  finish(): Promise<Entry> {
    this.#writer.separate()
    return this.#store(this.#root)
  }

  async #store({ entry, children }: Node): Promise<Entry> {
    if (!children) return entry
    const entries: Entry[] = []
    for (const child of children.values()) entries.push(await this.#store(child))
    return this.#writer.folder(entry, entries)
  }

  async #childrenOf(folder: Node, path: string): Promise<Map<string, Node>> {
    folder.children ??= new Map(
      (await this.#reader.entries(folder.entry, path)).map((entry) => [entry.name, { entry }]),
    )
    return folder.children
  }
}
