import { accessSync, constants, realpathSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'

/** The real path of a program on this PATH. */
export function findProgram(name: string, path = ''): string | undefined {
  for (const folder of path.split(':').filter(isAbsolute)) {
    try {
      accessSync(join(folder, name), constants.X_OK)
      return realpathSync(join(folder, name))
    } catch {}
  }
  return undefined
}
