import { DroverError } from '@drover/contracts/errors'
import { checkPath, MAX_LINKS, namesOf, notFound } from '../locate.ts'
import { WORKSPACE_MOUNT } from '../workspaces.ts'
import { type Entry, toLatin1, toText } from './entries.ts'
import type { PackReader } from './pack-reader.ts'

/** A path with no links and no "..", as Latin-1, and what is there. The root's path is "". */
export interface Resolved {
  path: string
  entry: Entry | undefined
}

/** Follows a caller's path through a tree, and its links too. It may not leave the tree. */
export async function resolve(reader: PackReader, root: Entry, given: string): Promise<Resolved> {
  checkPath(given)
  const outside = (): never => {
    throw new DroverError('FORBIDDEN', `${given} is outside the workspace, ${WORKSPACE_MOUNT}`)
  }
  const trail: Entry[] = []
  const here = (): string => trail.map(({ name }) => name).join('/')
  const follow = (path: string): string[] => {
    const names = namesOf(path)
    if (!path.startsWith('/')) return names
    if (`/${names.shift()}` !== WORKSPACE_MOUNT) outside()
    trail.length = 0
    return names
  }

  if (given.startsWith('~/')) outside()
  const todo = follow(toLatin1(given))
  let links = 0
  for (let name = todo.shift(); name !== undefined; name = todo.shift()) {
    const folder = trail.at(-1) ?? root
    if (folder.kind !== 'folder')
      throw new DroverError('INVALID_REQUEST', `${toText(here())} is not a directory`)
    if (name === '..') {
      if (!trail.pop()) outside()
      continue
    }
    const entry = (await reader.entries(folder, here())).find((other) => other.name === name)
    if (!entry) {
      if (todo.includes('..')) throw notFound(given)
      return { path: [...trail.map((step) => step.name), name, ...todo].join('/'), entry }
    }
    if (entry.kind !== 'link') trail.push(entry)
    else if (++links <= MAX_LINKS) todo.unshift(...follow(entry.target))
    else throw new DroverError('INVALID_REQUEST', `${given} goes through too many symbolic links`)
  }
  return { path: here(), entry: trail.at(-1) ?? root }
}
