import ignore, { type Ignore } from 'ignore'

/** `.git`, and the names that `git apply` refuses because some file system takes them for it. */
const GIT_FOLDER = /(^|[/\\])(\.git|git~1)[ .]*($|[/\\:])/i
const BOM = /^\xef\xbb\xbf/

/** Git matches bytes, so patterns and paths are compared as Latin-1. */
const latin1 = (text: string | Uint8Array): string => Buffer.from(text).toString('latin1')

/** The patterns of the `.gitignore` in the folder `prefix`, rewritten to apply from the root. */
function patternsOf(prefix: string, file: Uint8Array): string[] {
  const folder = latin1(prefix).replace(/[\\*?[\]]/g, '\\$&')
  return latin1(file)
    .replace(BOM, '')
    .split(/\r?\n/)
    .flatMap((line) => {
      const sign = line.startsWith('!') ? '!' : ''
      const pattern = line.slice(sign.length)
      if (line.startsWith('#') || !/[^ /]/.test(pattern)) return []
      const isAnchored = /\/ *[^ ]/.test(pattern)
      return `${sign}/${folder}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`
    })
}

/** Tells which paths git leaves out: `.git`, and what the `.gitignore` files name. */
export class GitIgnore {
  readonly #read: (path: string) => Promise<Uint8Array | undefined>
  /** The rules in each folder, by its path and a slash. Undefined if it has none. */
  readonly #rules = new Map<string, Promise<Ignore | undefined>>()

  /** `read` gives a `.gitignore`, or undefined if there is none at that path. */
  constructor(read: (path: string) => Promise<Uint8Array | undefined>) {
    this.#read = read
  }

  async ignores(path: string, isFolder: boolean): Promise<boolean> {
    if (GIT_FOLDER.test(path)) return true
    const rules = await this.#rulesAround(path)
    return rules?.ignores(latin1(isFolder ? `${path}/` : path)) ?? false
  }

  /** The rules of the folder that holds `path`. */
  #rulesAround(path: string): Promise<Ignore | undefined> {
    const prefix = path.slice(0, path.lastIndexOf('/') + 1)
    const rules = this.#rules.get(prefix) ?? this.#load(prefix)
    this.#rules.set(prefix, rules)
    return rules
  }

  async #load(prefix: string): Promise<Ignore | undefined> {
    const above = prefix ? await this.#rulesAround(prefix.slice(0, -1)) : undefined
    const file = await this.#read(`${prefix}.gitignore`)
    if (!file) return above
    return ignore({ ignoreCase: false, allowRelativePaths: true })
      .add(above ?? [])
      .add(patternsOf(prefix, file))
  }
}
