/**
 * Builds the published package into dist/, because Node does not strip types under node_modules.
 *
 * Each source file becomes one output file at the same path. So rows still load on demand, and a
 * module can still start itself as a worker thread. The workspace's packages are compiled in, and
 * third-party packages stay external.
 */
import { cpSync, globSync, rmSync } from 'node:fs'
import { type BuildOptions, build } from 'rolldown'
import { dts } from 'rolldown-plugin-dts'
import manifest from '../package.json' with { type: 'json' }

/** The source files of the scripts that `exports` or `imports` in package.json point to. */
function sourcesOf(targets: Record<string, string>): string[] {
  const patterns = Object.values(targets)
    .filter((target) => target.endsWith('.js'))
    .map((target) => `${target.slice('./dist/'.length, -'.js'.length)}.ts`)
  return globSync(patterns, { exclude: ['**/*.test.ts'] })
}

const publicModules = sourcesOf(manifest.exports)
const shared = {
  platform: 'node',
  tsconfig: 'tsconfig.build.json',
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  checks: { pluginTimings: false },
  output: { dir: 'dist', preserveModules: true, preserveModulesRoot: '.' },
} satisfies BuildOptions

rmSync('dist', { recursive: true, force: true })
await build({ ...shared, input: [...publicModules, ...sourcesOf(manifest.imports)] })
await build({
  ...shared,
  input: publicModules,
  // `sideEffects` keeps the files that only add a `ctx` name or a hook.
  plugins: [dts({ dtsOnly: true, sideEffects: true, tsconfig: shared.tsconfig })],
  output: { ...shared.output, banner: '/// <reference types="node" />' },
})
cpSync('services/console/dist', 'dist/services/console', { recursive: true })
