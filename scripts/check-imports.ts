/** Imports point one way: services → libs → contracts. Only the CLI names other services, and contracts needs zod alone. */
import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const IMPORT =
  /(?:^(?:import|export|\}).* from |^import |\bimport(?:\.meta\.resolve)?\()'([^'\n]+)'/gm

const packages = globSync('{contracts,libs/*,services/*}/package.json').map((file) => ({
  folder: dirname(file),
  name: JSON.parse(readFileSync(file, 'utf8')).name as string,
}))

function faultOf(folder: string, file: string, specifier: string): string | undefined {
  if (specifier.startsWith('.')) {
    const path = join(dirname(file), specifier)
    return path.startsWith(`${folder}/`) || path === 'package.json'
      ? undefined
      : 'name another package, instead of a path into it'
  }
  if (folder === 'contracts')
    return specifier === 'zod' ? undefined : 'contracts depends on zod alone'
  const target = packages.find(({ name }) => specifier === name || specifier.startsWith(`${name}/`))
  if (!target?.folder.startsWith('services/') || folder === 'services/cli') return undefined
  return 'only the CLI may import a service'
}

for (const { folder } of packages) {
  for (const file of globSync(`${folder}/src/**/*.{ts,tsx}`, { exclude: ['**/*.test.ts'] })) {
    for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
      const fault = faultOf(folder, file, specifier)
      if (!fault) continue
      console.error(`${file} imports ${specifier}: ${fault}`)
      process.exitCode = 1
    }
  }
}
