import { type Entry, isEquivalent, isIdentical, pathIn, toText } from './entries.ts'
import type { PackReader } from './pack-reader.ts'
import type { PackWriter } from './pack-writer.ts'
import type { MergeRule } from './types.ts'

type Version = Entry | undefined

/** A three-way merge by path. It never looks inside a file. */
export class Merge {
  /** The paths that both sides changed differently. There, the result is theirs. */
  readonly clashes: string[] = []
  readonly #reader: PackReader
  readonly #writer: PackWriter
  readonly #rule: MergeRule | undefined

  constructor(reader: PackReader, writer: PackWriter, rule?: MergeRule) {
    this.#reader = reader
    this.#writer = writer
    this.#rule = rule
  }

  async entry(path: string, [base, ours, theirs]: Version[]): Promise<Version> {
    const ruling = await this.#rule?.(toText(path))
    if (ruling === 'both')
      return new Merge(this.#reader, this.#writer).entry(path, [undefined, ours, theirs])
    if (ruling) return { ours, theirs }[ruling]
    if (isIdentical(base, ours) || isIdentical(ours, theirs)) return theirs
    if (isIdentical(base, theirs)) return ours
    // A folder that one side deleted counts as emptied, so what the other side added survives.
    if ([ours ?? base, theirs ?? base].every((side) => side?.kind === 'folder'))
      return this.#folder(path, [base, ours, theirs])
    // A new time alone is no change worth a clash.
    if (isEquivalent(base, ours) || isEquivalent(ours, theirs)) return theirs
    if (isEquivalent(base, theirs)) return ours
    this.clashes.push(toText(path))
    return theirs
  }

  async #folder(path: string, [base, ours, theirs]: Version[]): Promise<Version> {
    const children: Entry[] = []
    for (const [name, versions] of await this.#reader.align([base, ours, theirs], path)) {
      const child = await this.entry(pathIn(path, name), versions)
      if (child) children.push(child)
    }
    const survivor = theirs ?? ours
    if (!survivor || (children.length === 0 && !(ours && theirs))) return undefined
    const mode = ours && survivor.mode === base?.mode ? ours.mode : survivor.mode
    const mtime = Math.max(survivor.mtime, (ours ?? survivor).mtime)
    return this.#writer.folder({ ...survivor, mode, mtime }, children)
  }
}
