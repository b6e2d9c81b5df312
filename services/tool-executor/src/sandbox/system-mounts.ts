import { existsSync, globSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathWithin } from '@drover/workspace/workspaces'

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store']

/**
 * Only the parts of /etc that programs need. The rest holds password hashes, keys, registry tokens
 * and mounted secrets.
 */
const ETC =
  '/etc/{alternatives,ld.so.cache,passwd,group,hosts,protocols,services,localtime,os-release,fonts,crypto-policies,java*,maven/m2.conf}'
/** Mounted only for commands that have a network, since each mount slows a command's start. */
const ETC_ONLINE = '/etc/{ssl/certs,ssl/cert.pem,ca-certificates,pki/ca-trust,pki/tls/certs}'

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
): { system: string[]; online: string[]; tools: string[]; paths: string[] } {
  const folders: string[] = []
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
  const isVisible = (path: string): boolean =>
    folders.some((folder) => {
      const covers = (hidden: string): boolean =>
        !!pathWithin(folder, hidden) && pathWithin(hidden, path) !== undefined
      return pathWithin(folder, path) !== undefined && !privatePaths.some(covers)
    })
  // If the target is already visible, a link saves a mount.
  const show = (path: string): string[] => {
    if (!existsSync(path)) return []
    return isVisible(realpathSync(path)) ? ['--symlink', realpathSync(path), path] : bind(path)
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
  }
}
