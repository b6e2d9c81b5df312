import { basename } from 'node:path/posix'
import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import type { FileEntry } from '@drover/contracts/files'
import { type Guidance, INSTRUCTIONS_FILE, SKILL_FILE } from '@drover/contracts/skills'
import type { FileSystem, WorkspaceRef } from '@drover/plugin'
import { readWhole } from '@drover/workspace/read-whole'
import type { SkillFile } from './skill-file.ts'

/** If two skills have the same name, the one in the earlier folder wins. */
const SKILL_FOLDERS = ['.agents/skills', '.claude/skills', 'skills']
const MAX_SKILLS = 200
const MAX_INSTRUCTIONS_BYTES = 64 * 1024
const MAX_SKILL_BYTES = 256 * 1024

export interface Skill extends SkillFile {
  folder: string
}

/** Finds a file by name, preferring the exact letter case. */
function named(entries: readonly FileEntry[], name: string): FileEntry | undefined {
  const alike = entries.filter(
    ({ path, type }) => type !== 'directory' && basename(path).toLowerCase() === name.toLowerCase(),
  )
  return alike.find(({ path }) => basename(path) === name) ?? alike[0]
}

/**
 * Reads a workspace's AGENTS.md and skills once. An unusable file is added to `problems`, and the
 * others still load.
 */
export class SkillLibrary {
  readonly problems: string[] = []
  readonly #fs: FileSystem
  readonly #workspace: WorkspaceRef

  constructor(fs: FileSystem, workspace: WorkspaceRef) {
    this.#fs = fs
    this.#workspace = workspace
  }

  async guidance(): Promise<Guidance> {
    const root = await this.#list('.')
    const file = named(root, INSTRUCTIONS_FILE)
    const instructions =
      file &&
      (await this.#orProblem(file.path, () => this.#text(file.path, MAX_INSTRUCTIONS_BYTES)))
    const skills = (await this.skills(root)).map(({ name, description }) => ({ name, description }))
    return { instructions, skills, problems: this.problems.sort() }
  }

  async skills(root?: readonly FileEntry[]): Promise<Skill[]> {
    const present = SKILL_FOLDERS.filter(
      (folder) => root?.some(({ path }) => path === folder.split('/')[0]) ?? true,
    )
    const entries = (await Promise.all(present.map((folder) => this.#list(folder)))).flat()
    const folders = entries.filter(({ type }) => type === 'directory' || type === 'symlink')
    if (folders.length > MAX_SKILLS)
      this.problems.push(
        `${folders[MAX_SKILLS]?.path} and on: there are more than ${MAX_SKILLS} skills`,
      )
    const skills = new Map<string, Skill>()
    for (const skill of await Promise.all(
      folders.slice(0, MAX_SKILLS).map(({ path }) => this.#skill(path)),
    )) {
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill)
    }
    return [...skills.values()]
  }

  async #skill(folder: string): Promise<Skill | undefined> {
    const file = named(await this.#list(folder), SKILL_FILE)
    if (!file) return undefined
    const { parseSkill } = await import('./skill-file.ts')
    return this.#orProblem(file.path, async () => ({
      ...parseSkill(await this.#text(file.path, MAX_SKILL_BYTES), basename(folder)),
      folder,
    }))
  }

  async #list(folder: string): Promise<FileEntry[]> {
    try {
      return await this.#fs.list(this.#workspace, folder)
    } catch (error) {
      if (hasCode(error, 'FORBIDDEN')) this.problems.push(`${folder}: ${error.message}`)
      else if (!(error instanceof DroverError)) throw error
      return []
    }
  }

  async #text(path: string, maxBytes: number): Promise<string> {
    const bytes = await readWhole(await this.#fs.open(this.#workspace, path), maxBytes)
    if (!bytes) throw new Error(`it is larger than ${maxBytes / 1024} KB`)
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n').trim()
  }

  async #orProblem<Result>(path: string, read: () => Promise<Result>): Promise<Result | undefined> {
    return read().catch((error: unknown) => void this.problems.push(`${path}: ${messageOf(error)}`))
  }
}
