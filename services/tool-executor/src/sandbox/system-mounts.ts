import { existsSync, globSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathWithin } from '@drover/workspace/workspaces'
import type { Inputs } from './launcher.ts'

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store']

/**
 * Only the parts of /etc that programs need. The rest holds password hashes, keys, registry tokens
 * and mounted secrets.
 */
const ETC =
  '/etc/{alternatives,ld.so.cache,passwd,group,hosts,protocols,services,localtime,os-release,fonts,crypto-policies,java*,maven/m2.conf}'
/** Mounted only for commands that have a network, since each mount slows a command's start. */
const ETC_ONLINE = '/etc/{ssl/certs,ssl/cert.pem,ca-certificates,pki/ca-trust,pki/tls/certs}'

/**
 * The descriptors from which bubblewrap copies files of /etc into the sandbox's read-only root. A copy
 * takes a fraction of the time of a mount.
 */
const COPY_DESCRIPTORS = [4, 5, 6, 7, 8, 9]
const READABLE_BY_ALL = 0o004

/** Bubblewrap's arguments to hide a file or a folder under an empty one. */
export function cover(path: string): string[] {
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]
}

/**
 * The folders that a program needs from its install prefix. The prefix itself may be a home folder,
 * so it is not mounted whole.
 */
function prefixOf(program: string): string[] {
  return ['bin', 'lib', 'libexec', 'include', 'ssl', 'share/git-core']
    .map((name) => join(dirname(dirname(program)), name))
    .concat(program)
    .filter((path) => existsSync(path))
}

/**
 * Bubblewrap's arguments for the read-only paths that every command sees. `programs` are mounted
 * wherever they are installed.
 */
export function systemMounts(
  programs: readonly string[],
  toolchains: readonly string[],
  privatePaths: readonly string[],
): { system: string[]; online: string[]; tools: string[]; paths: string[]; inputs: Inputs } {
  const folders: string[] = []
  const inputs: Record<number, string> = {}
  const bind = (path: string): string[] => {
    folders.push(path)
    const source = realpathSync(path)
    const covered = privatePaths.flatMap(
      (folder) => (existsSync(folder) && pathWithin(source, folder)) || [],
    )
    const outermost = covered.filter(
      (rest) => !covered.some((other) => rest.startsWith(`${other}/`)),
    )
    return ['--ro-bind', source, path, ...outermost.flatMap((rest) => cover(join(path, rest)))]
  }
  const copy = (path: string): string[] | undefined => {
    const [source, fd] = [realpathSync(path), COPY_DESCRIPTORS.find((free) => !inputs[free])]
    const stats = statSync(source)
    const isPublic = stats.mode & READABLE_BY_ALL && !privatePaths.includes(source)
    if (!fd || dirname(path) !== '/etc' || !stats.isFile() || !isPublic) return undefined
    folders.push(path)
    inputs[fd] = source
    return ['--file', `${fd}`, path]
  }
  const isVisible = (path: string): boolean =>
    folders.some((folder) => {
      const covers = (hidden: string): boolean =>
        !!pathWithin(folder, hidden) && pathWithin(hidden, path) !== undefined
      return pathWithin(folder, path) !== undefined && !privatePaths.some(covers)
    })
  // If the target is already visible, a link saves a mount.
  const show = (path: string): string[] => {
    if (!existsSync(path)) return []
    if (isVisible(realpathSync(path))) return ['--symlink', realpathSync(path), path]
    return copy(path) ?? bind(path)
  }
  const [system, online] = [
    [...SYSTEM, ...globSync(ETC), '/etc/ssl/openssl.cnf'].flatMap(show),
    globSync(ETC_ONLINE).flatMap(show),
  ]
  const tools = [
    ...toolchains,
    ...programs.flatMap((program) => (isVisible(program) ? [] : prefixOf(program))),
  ]
  return {
    system,
    online,
    tools: tools.flatMap((path) => (isVisible(path) ? [] : bind(path))),
    paths: folders,
    inputs,
  }
}
