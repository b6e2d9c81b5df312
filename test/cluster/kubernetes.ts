import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

/** The test touches nothing outside this namespace, which it creates and deletes. */
export const NAMESPACE = `drover-test-${randomBytes(3).toString('hex')}`
/** Only stops a wait that would never end. */
export const PATIENCE_SECONDS = 300

/** Runs a program, with `input` as JSON on its stdin. */
export function run(program: string, args: string[], input?: object) {
  const running = promisify(execFile)(program, args, { maxBuffer: 64 << 20 })
  running.child.stdin!.on('error', () => {}).end(JSON.stringify(input))
  return running
}

const HERE = ['--namespace', NAMESPACE]

export async function kubectl(...args: string[]): Promise<string> {
  return (await run('kubectl', [...HERE, ...args])).stdout
}

export async function helm(args: string[], values?: object): Promise<string> {
  return (await run('helm', [...HERE, ...args], values)).stdout
}

/** Resolves with the API server's warnings. */
export async function create(items: object[], ...options: string[]): Promise<string> {
  const list = { apiVersion: 'v1', kind: 'List', items }
  return (await run('kubectl', [...HERE, 'create', '--filename=-', ...options], list)).stderr
}

/** Polls, gently enough for a small API server, and resolves with the first truthy answer. */
export async function until<T>(what: string, check: () => Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + PATIENCE_SECONDS * 1000; Date.now() < end; await sleep(250)) {
    const value = await check()
    if (value) return value
  }
  throw new Error(`gave up waiting for ${what}`)
}

export function isReady({ metadata, status }): boolean {
  const ready = status.conditions?.find(({ type }) => type === 'Ready')
  return ready?.status === 'True' && !metadata.deletionTimestamp
}
