import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { refOf, type SessionInfo } from '@drover/contracts/sessions'
import type { Context, WorkspaceRef, WorkspaceSize, Workspaces } from '@drover/plugin'
import { namedWorkspaceKey, workspaceKeyOf } from '@drover/session/workspace-key'
import { z } from 'zod'
import { ignore } from './folder.ts'

/**
 * Where commands see their workspace. It is the same for every session, so that absolute paths in a
 * history stay valid in its forks.
 */
export const WORKSPACE_MOUNT = '/workspace'

/** Entries of a home folder that shells and tools execute or trust. */
const STARTUP_FILES =
  '.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .gitconfig .npmrc .ssh .config .local'

const NAMES_A_SECRET = /^DROVER_SECRETS$|_(KEY|TOKEN|SECRET|PASSWORD)_FILE$/

/** `path` relative to `folder`: "" for the folder itself, and undefined if it is outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const rest = relative(folder, path)
  return rest === '..' || rest.startsWith('../') ? undefined : rest
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path)
}

/** Atomically writes a small file in a workspace's `state` folder. */
export async function writeState(file: string, data: string | Uint8Array): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`
  await mkdir(dirname(file), { recursive: true })
  await writeFile(draft, data)
  await rename(draft, file)
}

/** Locates workspaces, and Drover's own data, on this machine. */
export class LocalWorkspaces implements Workspaces {
  readonly privatePaths: readonly string[]
  readonly folder: string
  readonly objectsUrl: string
  readonly limit: WorkspaceSize
  readonly hostLimit: WorkspaceSize
  readonly #userHome: string
  readonly #data: readonly string[]
  readonly #host: Context['host']

  constructor(host: Context['host'], { root, limit, hostLimit } = Config.parse({})) {
    const { HOME, DROVER_HOME, DROVER_WORKSPACES, DROVER_OBJECTS_URL } = host.env
    this.#host = host
    this.limit = sizeOf(limit)
    this.hostLimit = sizeOf(hostLimit)
    this.#userHome = real(HOME || homedir())
    const home = DROVER_HOME || join(this.#userHome, '.drover')
    const chosen = root || DROVER_WORKSPACES || join(home, 'workspaces')
    mkdirSync(chosen, { recursive: true, mode: 0o700 })
    this.folder = real(chosen)
    this.objectsUrl = DROVER_OBJECTS_URL || pathToFileURL(join(this.folder, '.objects')).href
    const objects = this.objectsUrl.startsWith('file:///')
      ? [real(fileURLToPath(this.objectsUrl))]
      : []
    const secrets = Object.entries(host.env).flatMap(([name, path]) =>
      path && NAMES_A_SECRET.test(name) ? [real(path)] : [],
    )
    this.#data = [real(home), this.folder, ...objects, ...secrets]
    this.privatePaths = [...this.#data, this.#userHome]
  }

  of(session: SessionInfo): WorkspaceRef {
    const workspace = { ...this.#at(workspaceKeyOf(session)), session: refOf(session) }
    if (session.workspace.kind !== 'host') return workspace
    const root = real(session.workspace.path)
    return { ...workspace, root, mount: root, host: true, hidden: this.#hiddenIn(root) }
  }

  named(tenant: string, name: string, namespace?: string): WorkspaceRef {
    return this.#at(namedWorkspaceKey(tenant, name, namespace))
  }

  async allNamed(tenant: string, namespace: string): Promise<WorkspaceRef[]> {
    const names = await readdir(join(this.folder, namedWorkspaceKey(tenant, '', namespace))).catch(
      ignore('ENOENT'),
    )
    return (names ?? []).map((name) => this.named(tenant, name, namespace))
  }

  remove(session: SessionInfo): Promise<void> {
    return this.#host.hooks.serial('workspace/remove', undefined, session)
  }

  #at(key: string): WorkspaceRef {
    const state = join(this.folder, key)
    return {
      key,
      state,
      root: join(state, 'files'),
      mount: WORKSPACE_MOUNT,
      host: false,
      hidden: [],
    }
  }

  #hiddenIn(root: string): string[] {
    if (root === '/' || this.#data.includes(root)) return ['.']
    const hidden = this.privatePaths.flatMap((folder) => pathWithin(root, folder) || [])
    if (root === this.#userHome)
      hidden.push(
        ...STARTUP_FILES.split(' '),
        ...readdirSync(root).filter((name) => name.startsWith('.')),
      )
    return [...new Set(hidden)].filter(
      (path) => !hidden.some((other) => path.startsWith(`${other}/`)),
    )
  }
}

/** The schema of a limit in `files` and `megabytes`, with these defaults. */
export const SizeLimit = (files: number, megabytes: number) =>
  z
    .strictObject({
      files: z.int().positive().default(files),
      megabytes: z.int().positive().default(megabytes),
    })
    .prefault({})

/** A limit from the settings, in bytes. */
export function sizeOf({ files, megabytes }: z.infer<ReturnType<typeof SizeLimit>>): WorkspaceSize {
  return { files, bytes: megabytes * 2 ** 20 }
}

/** The settings of the `workspaces` row. */
export const Config = z.strictObject({
  root: z
    .string()
    .optional()
    .describe(
      'The folder for the cache of workspaces and, without DROVER_OBJECTS_URL, for the object store. Defaults to DROVER_WORKSPACES, or else DROVER_HOME/workspaces',
    ),
  limit: SizeLimit(500_000, 8192).describe(
    'The size limit of each workspace. A call that passes it is undone',
  ),
  hostLimit: SizeLimit(50_000, 512).describe(
    "A user's directory that is larger has no diffs or forks. It does not count .git and ignored files",
  ),
})

/** The `workspaces` row. It provides `ctx.workspaces`. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  ctx.provide('workspaces', new LocalWorkspaces(ctx.host, config))
}
