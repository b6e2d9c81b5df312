import { randomUUID } from 'node:crypto'
import { mkdir, open, readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import { ignore } from '../folder.ts'
import type { ObjectStore } from './object-store.ts'

async function syncFolder(path: string): Promise<void> {
  await using folder = await open(path)
  await folder.sync()
}

/** Creates a folder and its parents, so that they survive a power cut. */
async function createFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 })
  if (!first) return
  for (let made = path; made.length >= first.length; made = dirname(made))
    await syncFolder(dirname(made))
}

/** Keeps each object in a file. Any number of processes may share the folder. */
export class FolderStore implements ObjectStore {
  readonly #root: string

  constructor(root: string) {
    this.#root = resolve(root)
  }

  async put(key: string, data: Uint8Array): Promise<void> {
    const path = join(this.#root, key)
    // One that a crash leaves behind is listed like any object, and so gets collected.
    const temporary = `${path}.${randomUUID()}.tmp`
    await createFolder(dirname(path))
    try {
      await writeFile(temporary, data, { flush: true })
      await rename(temporary, path)
    } catch (error) {
      await rm(temporary, { force: true })
      throw error
    }
    await syncFolder(dirname(path))
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return readFile(join(this.#root, key)).catch(ignore('ENOENT'))
  }

  async delete(key: string): Promise<void> {
    await rm(join(this.#root, key), { force: true })
    for (let folder = dirname(key); folder !== '.'; folder = dirname(folder))
      await rmdir(join(this.#root, folder)).catch(ignore('ENOENT', 'ENOTEMPTY', 'EEXIST'))
  }

  async list(prefix: string): Promise<string[]> {
    const folder = join(this.#root, prefix)
    const entries = (await readdir(folder, { withFileTypes: true }).catch(ignore('ENOENT'))) ?? []
    const keys = entries.map((entry) => {
      const key = relative(this.#root, join(folder, entry.name))
      return entry.isDirectory() ? this.list(`${key}/`) : key
    })
    return (await Promise.all(keys)).flat()
  }

  close(): void {}
}
