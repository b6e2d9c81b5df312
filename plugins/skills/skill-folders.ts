import { basename, dirname } from 'node:path/posix'
import type { FileEntry } from '@drover/contracts/files'
import { SKILL_FILE } from '@drover/contracts/skills'

/** If two skills have the same name, the one under the earlier root wins. */
export const SKILL_ROOTS = ['.agents/skills', '.claude/skills', '.codex/skills', 'skills']
/** Codex's limits for the search below a root. */
const MAX_DEPTH = 6
export const MAX_FOLDERS = 2000
/** How many files or folders are read at a time. */
const BATCH = 32
const NEVER_SKILLS = ['.git', 'node_modules', '.venv', '__pycache__']
/** The folders of a skill that the specification keeps for its other files. */
const RESOURCES = ['scripts', 'references', 'assets']

export interface SkillFolder {
  /** As it was reached, which may be through links. */
  path: string
  /** The path of its SKILL.md. */
  file: string
  /** The path of its agents/openai.yaml, if it has one. */
  settings?: string
}

/** Finds a file by name, preferring the exact letter case. */
export function named(entries: readonly FileEntry[], name: string): FileEntry | undefined {
  const alike = entries.filter(
    ({ path, type }) => type !== 'directory' && basename(path).toLowerCase() === name.toLowerCase(),
  )
  return alike.find(({ path }) => basename(path) === name) ?? alike[0]
}

/** Maps the items in order, a few at a time. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for (let at = 0; at < items.length; at += BATCH)
    results.push(...(await Promise.all(items.slice(at, at + BATCH).map(map))))
  return results
}

/**
 * The folders below `root` that have a SKILL.md, the shallowest first. Links are followed, and each
 * folder is entered once. `isComplete` is false if there were too many folders to search.
 */
export async function findSkillFolders(
  root: string,
  list: (folder: string) => Promise<FileEntry[]>,
): Promise<{ folders: SkillFolder[]; isComplete: boolean }> {
  const found = new Map<string, SkillFolder>()
  const entered = new Set<string>()
  let [level, room] = [[root], MAX_FOLDERS]
  for (let depth = 0; depth <= MAX_DEPTH && room >= 0; depth++) {
    const paths = level.slice(0, room)
    room -= level.length
    level = []
    for (const [index, entries] of (await inBatches(paths, list)).entries()) {
      const path = paths[index] as string
      // The paths of entries have their links resolved.
      const resolved = entries[0] && dirname(entries[0].path)
      if (!resolved || entered.has(resolved)) continue
      entered.add(resolved)
      const file = named(entries, SKILL_FILE)
      if (file) found.set(path, { path, file: file.path })
      const owner = basename(path) === 'agents' && found.get(dirname(path))
      if (owner) owner.settings = named(entries, 'openai.yaml')?.path
      for (const entry of entries) {
        const name = basename(entry.path)
        const isSkipped =
          NEVER_SKILLS.includes(name) || (file && depth > 0 && RESOURCES.includes(name))
        if (!isSkipped && (entry.type === 'directory' || entry.type === 'symlink'))
          level.push(`${path}/${name}`)
      }
    }
  }
  return { folders: [...found.values()], isComplete: room >= 0 }
}
