import { basename, relative } from 'node:path/posix'
import { hasCode, messageOf } from '@drover/contracts/errors'
import type { FileEntry } from '@drover/contracts/files'
import { type Guidance, INSTRUCTIONS_FILE } from '@drover/contracts/skills'
import type { FileSystem, WorkspaceRef } from '@drover/plugin'
import { fairShare } from '@drover/session/size'
import { FileDecoder, isBinary, withLineFeeds } from '@drover/workspace/text'
import type { SkillFile } from './skill-file.ts'
import {
  findSkillFolders,
  inBatches,
  MAX_FOLDERS,
  named,
  SKILL_ROOTS,
  type SkillFolder,
} from './skill-folders.ts'

const MAX_SKILLS = 500
const MAX_PROBLEMS = 20
/** A longer folder is searched only this far. */
const MAX_ENTRIES = 1000
// The next four are in characters.
const MAX_INSTRUCTIONS = 64 * 1024
const MAX_SKILL = 256 * 1024
/** As much of a SKILL.md as its name and description need. */
const MAX_HEAD = 20 * 1024
/** All the descriptions in the prompt together. */
const MAX_DESCRIPTIONS = 64 * 1024

export interface Skill extends Omit<SkillFile, 'body'> {
  folder: SkillFolder
}

const isOutage = (error: unknown): boolean =>
  hasCode(error, 'UNAVAILABLE') || hasCode(error, 'OVERLOADED')

/**
 * Reads a workspace's AGENTS.md and skills once. An unusable file is added to `problems`, and the
 * others still load.
 */
export class SkillLibrary {
  readonly #problems = new Set<string>()
  readonly #fs: FileSystem
  readonly #workspace: WorkspaceRef

  constructor(fs: FileSystem, workspace: WorkspaceRef) {
    this.#fs = fs
    this.#workspace = workspace
  }

  get problems(): string[] {
    return [...this.#problems].sort().slice(0, MAX_PROBLEMS)
  }

  async guidance(): Promise<Guidance> {
    const root = await this.#list('.')
    const file = named(root, INSTRUCTIONS_FILE)
    const instructions = file && (await this.#orProblem(file.path, this.#instructions(file.path)))
    const all = await this.skills(root)
    const offered = all.filter(({ isManual }) => !isManual)
    const lengths = offered.map(({ description }) => description.length)
    const share = fairShare(lengths, MAX_DESCRIPTIONS)
    return {
      instructions,
      skills: offered.map(({ name, description }) => ({
        name,
        description: description.slice(0, share).toWellFormed(),
      })),
      hasManualSkills: offered.length < all.length,
      problems: this.problems,
    }
  }

  /** Pass the entries of the workspace's root if they are known. */
  async skills(entries?: readonly FileEntry[]): Promise<Skill[]> {
    const skills = new Map<string, Skill>()
    let room = MAX_SKILLS
    for (const root of SKILL_ROOTS) {
      if (entries && !entries.some(({ path }) => path === root.split('/')[0])) continue
      const { folders, isComplete } = await findSkillFolders(root, (folder) =>
        this.#list(folder, MAX_ENTRIES),
      )
      if (!isComplete) this.#problems.add(`${root}: only ${MAX_FOLDERS} folders were searched`)
      if (folders.length > room)
        this.#problems.add(`${folders[room]?.path} and on: there are over ${MAX_SKILLS} skills`)
      const shadowing = new Set(skills.keys())
      const read = (folder: SkillFolder) => this.#orProblem(folder.file, this.#skill(folder))
      for (const skill of await inBatches(folders.slice(0, room), read)) {
        if (!skill || shadowing.has(skill.name)) continue
        // Namesakes under one root are different skills, so the later one goes by its path.
        const name = skills.has(skill.name) ? relative(root, skill.folder.path) : skill.name
        if (!skills.has(name)) skills.set(name, { ...skill, name })
      }
      room = Math.max(0, room - folders.length)
    }
    return [...skills.values()]
  }

  /** A skill's instructions. */
  async bodyOf({ name, folder: { file } }: Skill): Promise<string> {
    const { parseSkill } = await import('./skill-file.ts')
    const { text, isCut } = await this.#start(file, MAX_SKILL)
    return parseSkill(text, name).body + (isCut ? `\n\n[The rest is in ${file}.]` : '')
  }

  async #instructions(path: string): Promise<string> {
    const { text, isCut } = await this.#start(path, MAX_INSTRUCTIONS)
    if (isCut)
      this.#problems.add(
        `${path}: it is larger than ${MAX_INSTRUCTIONS / 1024} KB, so only its start is shown`,
      )
    return text
  }

  async #skill(folder: SkillFolder): Promise<Skill> {
    const { parseSkill, isManualForCodex } = await import('./skill-file.ts')
    const head = async (path: string) => (await this.#start(path, MAX_HEAD)).text
    const { body: _, ...skill } = parseSkill(await head(folder.file), basename(folder.path))
    if (folder.settings) skill.isManual ||= isManualForCodex(await head(folder.settings))
    return { ...skill, folder }
  }

  async #list(folder: string, limit?: number): Promise<FileEntry[]> {
    try {
      const entries = await this.#fs.list(this.#workspace, folder, { limit })
      if (entries.length === limit)
        this.#problems.add(`${folder}: only its first ${limit} entries were searched`)
      return entries
    } catch (error) {
      if (hasCode(error, 'FORBIDDEN')) this.#problems.add(`${folder}: ${error.message}`)
      else if (!hasCode(error, 'FILE_NOT_FOUND') && !hasCode(error, 'INVALID_REQUEST')) throw error
      return []
    }
  }

  /** The first `length` characters of a text file, with LF line endings. */
  async #start(path: string, length: number): Promise<{ text: string; isCut: boolean }> {
    const decoder = new FileDecoder()
    let text = ''
    for await (const chunk of (await this.#fs.open(this.#workspace, path)).chunks) {
      text += decoder.decode(chunk)
      if (text.length > length) break
    }
    text += decoder.end()
    if (isBinary(text)) throw new Error('it is not a text file')
    return {
      text: withLineFeeds(text.slice(0, length)).toWellFormed().trim(),
      isCut: text.length > length,
    }
  }

  async #orProblem<Result>(path: string, reading: Promise<Result>): Promise<Result | undefined> {
    return reading.catch((error: unknown) => {
      if (isOutage(error)) throw error
      this.#problems.add(`${path}: ${messageOf(error)}`)
      return undefined
    })
  }
}
