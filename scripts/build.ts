/**
 * Builds the published package into dist/, because Node does not strip types under node_modules.
 *
 * The workspace's packages are bundled, and third-party packages stay external. Each dynamic import
 * starts a new chunk, so rows still load on demand.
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
// Each of these starts its own file as a worker thread, so it gets an entry's chunk to itself.
const threads = ['libs/kernel/src/json-schema.ts', 'libs/workspace/src/trees/disk/thread.ts']
const entries = [...publicModules, ...sourcesOf(manifest.imports), ...threads]
const shared = {
  platform: 'node',
  tsconfig: 'tsconfig.build.json',
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  checks: { pluginTimings: false },
} satisfies BuildOptions

rmSync('dist', { recursive: true, force: true })
await build({
  ...shared,
  input: Object.fromEntries(entries.map((file) => [file.slice(0, -'.ts'.length), file])),
  // Errors and logs show the names of classes and functions.
  output: { dir: 'dist', chunkFileNames: 'chunks/[name]-[hash].js', keepNames: true },
})
await build({
  ...shared,
  input: publicModules,
  // `sideEffects` keeps the files that only add a `ctx` name or a hook.
  plugins: [dts({ dtsOnly: true, sideEffects: true, tsconfig: shared.tsconfig })],
  output: {
    dir: 'dist',
    preserveModules: true,
    preserveModulesRoot: '.',
    banner: '/// <reference types="node" />',
  },
})
cpSync('services/console/dist', 'dist/services/console', { recursive: true })
