import { createHash, hash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { type FileHandle, mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin'

/** One entry of a folder in a snapshot. */
export interface Node {
  /** The name's bytes, as Latin-1. */
  name: string
  kind: 'file' | 'folder' | 'link'
  mode: number
  /** The object that holds the file's bytes, the link's target or the folder's nodes. */
  id: string
  size: number
  modified?: number
  /** The file's inode, size and ctime. While they are unchanged, the file is not read again. */
  stamp?: string
}

const IN_MEMORY_BYTES = 1024 * 1024

/**
 * Stores a workspace's snapshots as immutable objects named by their SHA-256, so unchanged content
 * is stored once.
 */
export class Objects {
  readonly folder: string
  #made: Promise<unknown> | undefined

  constructor({ state }: WorkspaceRef) {
    this.folder = join(state, 'objects')
  }

  pathOf(id: string): string {
    return join(this.folder, id)
  }

  make(): Promise<unknown> {
    this.#made ??= mkdir(this.folder, { recursive: true })
    return this.#made
  }

  async put(data: string | Buffer): Promise<string> {
    const id = hash('sha256', data)
    if (!existsSync(this.pathOf(id))) await rename(await this.#draft(data), this.pathOf(id))
    return id
  }

  async putFile(file: FileHandle, size: number): Promise<string> {
    if (size <= IN_MEMORY_BYTES) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, 0)
      return this.put(buffer.subarray(0, bytesRead))
    }
    const sum = createHash('sha256')
    const chunks = file.createReadStream({
      end: size - 1,
      autoClose: false,
      highWaterMark: IN_MEMORY_BYTES,
    })
    const draft = await this.#draft(
      chunks.map((chunk: Buffer) => {
        sum.update(chunk)
        return chunk
      }),
    )
    const id = sum.digest('hex')
    await rename(draft, this.pathOf(id))
    return id
  }

  read(id: string): Promise<Buffer> {
    return readFile(this.pathOf(id))
  }

  /** A folder's nodes by name. An undefined id gives an empty folder. */
  async nodes(id: string | undefined): Promise<Map<string, Node>> {
    const nodes: Node[] = id ? JSON.parse((await this.read(id)).toString()) : []
    return new Map(nodes.map((node) => [node.name, node]))
  }

  /** Every object that these snapshots need. */
  async reachable(ids: readonly string[]): Promise<Set<string>> {
    const folders = new Set(ids)
    const others = new Set<string>()
    for (const id of folders) {
      for (const node of (await this.nodes(id)).values())
        (node.kind === 'folder' ? folders : others).add(node.id)
    }
    return folders.union(others)
  }

  async #draft(data: string | Buffer | AsyncIterable<Buffer>): Promise<string> {
    await this.make()
    const draft = this.pathOf(`${randomUUID()}.tmp`)
    await writeFile(draft, data)
    return draft
  }
}
