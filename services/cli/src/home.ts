import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where profiles, local data and workspaces are. It may not exist yet. */
export function droverHome(): string {
  return resolve(process.env.DROVER_HOME || join(homedir(), '.drover'))
}

/** A folder in the home that no other user can enter. */
export function privateFolder(name: string): string {
  const folder = join(droverHome(), name)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folder
}

export function readState<State>(file: string): State | undefined {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
}

/** All or nothing, and readable by its owner alone. */
export function writeState(file: string, state: object): void {
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, JSON.stringify(state), { mode: 0o600, flush: true })
  renameSync(draft, file)
}

interface LastUp {
  url: string
  pid: number
  /** The key that `up` generated. One from DROVER_API_KEY is never written down. */
  key?: string
}

/** Where the latest `drover up` of this home listened. It may have stopped since. */
export function lastUp(): LastUp | undefined {
  return readState(join(droverHome(), 'up.json'))
}

/** Once it has stopped, another user's program may listen at its address. */
export function isRunning({ pid }: LastUp): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export function rememberUp(up: LastUp): void {
  writeState(join(privateFolder(''), 'up.json'), up)
}
