import { readFileSync, statSync } from 'node:fs'
import { DroverError, messageOf } from '@drover/contracts/errors'

const MAX_BYTES = 4 * 1024 * 1024

function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(file)
    return `${ino} ${size} ${mtimeMs}`
  } catch {
    return 'absent'
  }
}

/**
 * Tracks the files that the newest tree was loaded from, including optional ones that are absent.
 */
class Sources {
  /** How many reloads this process has started. */
  generation = 0
  readonly #stamps = new Map<string, string>()

  add(file: string): void {
    if (!this.#stamps.has(file)) this.#stamps.set(file, stampOf(file))
  }

  read(file: string): string {
    this.add(file)
    try {
      if (statSync(file).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES} bytes`)
      return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
    } catch (error) {
      const reasons: Record<string, string> = {
        ENOENT: 'there is no such file',
        EISDIR: 'it is a folder, not a file',
        ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
      }
      throw new DroverError(
        'INVALID_CONFIG',
        `${file}: ${reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}`,
      )
    }
  }

  /** Describes the changed files, or is empty. The text stays the same until they change again. */
  changes(): string {
    return [...this.#stamps]
      .map(([file, stamp]) => (stampOf(file) === stamp ? '' : `${file} ${stampOf(file)}\n`))
      .join('')
  }

  /** Starts a new generation, in which plugin files are imported again. */
  reset(): void {
    this.generation++
    this.#stamps.clear()
  }
}

/** One instance for the whole process, like Node's module cache. */
export const sources = new Sources()
