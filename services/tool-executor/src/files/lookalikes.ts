/**
 * Text that looks the same to a person. A model types a plain space or a composed "é" where macOS
 * has put a narrow space or a combining accent in a file's name.
 */
import { basename } from 'node:path/posix'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { FileSystem, WorkspaceRef } from '@drover/plugin'

/** A deeper path is taken as it is written. */
const MAX_SEGMENTS = 32
/** No more of a folder than this is searched for a name. */
const MAX_ENTRIES = 20_000
const MAX_SUGGESTIONS = 5

const NOT_ASCII = /[^\0-\x7f]/
/** A character that `fold` may have put in place of another. */
const MAY_HAVE_LOOKALIKE = /[ '"]|[^\0-\x7f]/

/** Gives the same string for texts that differ only in spaces, quotation marks or Unicode form. */
export function fold(text: string): string {
  // Normalising takes quadratic time in a run of combining marks. Real text has short runs.
  return text
    .replace(/(\p{M}{30})\p{M}+/gu, '$1')
    .normalize()
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
}

/** Also ignores what a person might only overlook: case, accents, dashes and invisible marks. */
function foldLoosely(name: string): string {
  return fold(name)
    .normalize('NFKD')
    .replace(/[\s\p{M}\p{Cf}\p{Pd}_]/gu, '')
    .toLowerCase()
}

/** Writes invisible characters as JSON escapes, so that a model can see and repeat them. */
export function spellOut(text: string): string {
  return JSON.stringify(text).replace(/(?! )[\p{Zs}\p{Mn}\p{Cf}]/gu, (one) =>
    one.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  )
}

/** Finds the file that a model means by a path. */
export class Paths {
  readonly #fs: FileSystem
  readonly #workspace: WorkspaceRef

  constructor(fs: FileSystem, workspace: WorkspaceRef) {
    this.#fs = fs
    this.#workspace = workspace
  }

  /**
   * Replaces each name in the path that does not exist with its only lookalike. A name in plain
   * ASCII never stands in for another, so a guard that denies it cannot be evaded in this way.
   */
  async resolve(given: string): Promise<string> {
    if (!MAY_HAVE_LOOKALIKE.test(given) || (await this.#exists(given))) return given
    const [path = given, ...others] = await this.#alike(given, fold, (name) => NOT_ASCII.test(name))
    return others.length > 0 ? given : path
  }

  /** Calls `use` with the resolved path. If nothing is there, the error names similar paths. */
  async at<Result>(given: string, use: (path: string) => Promise<Result>): Promise<Result> {
    try {
      return await use(await this.resolve(given))
    } catch (error) {
      if (!hasCode(error, 'FILE_NOT_FOUND')) throw error
      const similar: string[] = []
      for (const path of await this.#alike(
        given.replaceAll('\\ ', ' ').replaceAll('\\', '/'),
        foldLoosely,
      ))
        if (await this.#exists(path)) similar.push(spellOut(path))
      if (similar.length === 0) throw error
      throw new DroverError(error.code, `${error.message}. Did you mean ${similar.join(' or ')}?`)
    }
  }

  /**
   * The path with each missing name replaced by one with the same key. It stops at a name that has no
   * such match or several, and gives a path for each match.
   */
  async #alike(
    given: string,
    keyOf: (name: string) => string,
    isCandidate = (_name: string) => true,
  ): Promise<string[]> {
    const names = given.split('/')
    if (names.length > MAX_SEGMENTS) return [given]
    let existing = names.length
    while (existing > 0 && !(await this.#exists(names.slice(0, existing).join('/')))) existing--
    for (let at = existing; at < names.length; at++) {
      const wanted = names[at] as string
      const present = await this.#namesIn(names.slice(0, at).join('/'))
      if (present.includes(wanted)) continue
      const key = keyOf(wanted)
      const matches = present
        .filter((name) => isCandidate(name) && keyOf(name) === key)
        .slice(0, MAX_SUGGESTIONS)
      if (matches.length > 1) return matches.map((name) => names.with(at, name).join('/'))
      if (!matches[0]) break
      names[at] = matches[0]
    }
    return [names.join('/')]
  }

  #exists(path: string): Promise<boolean> {
    return this.#fs.stat(this.#workspace, path || '.').then(
      () => true,
      (error: unknown) => orIfUnusable(error, false),
    )
  }

  #namesIn(folder: string): Promise<string[]> {
    return this.#fs.list(this.#workspace, folder || '.', { limit: MAX_ENTRIES }).then(
      (entries) => entries.map(({ path }) => basename(path)),
      (error: unknown) => orIfUnusable(error, []),
    )
  }
}

/** Returns `fallback` if the error is about the path itself, and throws any other. */
function orIfUnusable<Value>(error: unknown, fallback: Value): Value {
  const codes = ['FILE_NOT_FOUND', 'FORBIDDEN', 'INVALID_REQUEST'] as const
  if (codes.some((code) => hasCode(error, code))) return fallback
  throw error
}

/** A glob's other spellings: in each Unicode form, and with the spaces that systems put in names. */
export function spellingsOf(glob: string): string[] {
  const spaced = /[{[\\]/.test(glob)
    ? glob
    : glob.replace(/\p{Zs}/gu, '{$&, ,\u00a0,\u202f,\u3000}')
  return [spaced.normalize('NFC'), spaced.normalize('NFD')]
}
