import { randomBytes } from 'node:crypto'
import {
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The folder for profiles, local data and workspaces. It may not exist yet. */
export function droverHome(): string {
  return resolve(process.env.DROVER_HOME || join(homedir(), '.drover'))
}

/** Creates a folder in the home that no other user can enter, and returns its path. */
export function privateFolder(name: string): string {
  const folder = join(droverHome(), name)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folder
}

export function readState<State>(file: string): State | undefined {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
}

/** Writes a JSON file atomically. Only the current user can read it. */
export function writeState(file: string, state: object): void {
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, JSON.stringify(state), { mode: 0o600, flush: true })
  renameSync(draft, file)
}

/** The path of the key that encrypts this home's stored credentials. It is made on first use. */
export function credentialsKeyFile(): string {
  const file = join(privateFolder(''), 'credentials.key')
  if (existsSync(file)) return file
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true })
  try {
    // Unlike a rename, a link never replaces a key that another process has just made.
    linkSync(draft, file)
  } catch (error) {
    if (!existsSync(file)) throw error
  } finally {
    rmSync(draft)
  }
  return file
}

interface LastUp {
  url: string
  pid: number
  /** The key that `up` generated. A key from DROVER_API_KEY is never stored. */
  key?: string
}

/** The address of this home's most recent `drover up`, which may have stopped since. */
export function lastUp(): LastUp | undefined {
  return readState(join(droverHome(), 'up.json'))
}

/** Check this before using the address: once `up` has stopped, another program may listen there. */
export function isRunning({ pid }: { pid: number }): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export function rememberUp(up: LastUp): void {
  writeState(join(privateFolder(''), 'up.json'), up)
}
