import { existsSync, globSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathWithin } from '@drover/workspace/workspaces'

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store']

/** Only what programs need of /etc. The rest holds password hashes, keys, registry tokens and mounted secrets. */
const ETC =
  '/etc/{alternatives,ld.so.cache,passwd,group,hosts,protocols,services,localtime,os-release,fonts,crypto-policies,java*,maven/m2.conf}'
/** Each mount costs every command time, so these are for commands that have a network. */
const ETC_ONLINE = '/etc/{ssl/certs,ssl/cert.pem,ca-certificates,pki/ca-trust,pki/tls/certs}'

/** Puts something empty over a file or a folder. */
export function cover(path: string): string[] {
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]
}

/** What a program of this prefix needs from it. The prefix itself may be a home folder. */
function prefixOf(program: string): string[] {
  return ['bin', 'lib', 'libexec', 'include', 'ssl', 'share/git-core']
    .map((name) => join(dirname(dirname(program)), name))
    .concat(program)
    .filter((path) => existsSync(path))
}

/** Bubblewrap's arguments for what every command sees, all of it read-only. `programs` are made usable wherever they lie. */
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
  // A link to what is there already costs no mount.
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
