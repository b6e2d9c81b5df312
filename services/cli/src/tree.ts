import { registerHooks } from 'node:module'
import { resolve } from 'node:path'
import { applyPatch, bundleRows } from '@drover/kernel/patches'
import type { Tree } from '@drover/kernel/rows'
import { BUNDLES } from './bundles.ts'

const ENTRY_POINTS: Record<string, string | undefined> = { 'drover-harness/plugin': import.meta.resolve('@drover/plugin/index') }

registerHooks({ resolve: (specifier, context, next) => next(ENTRY_POINTS[specifier] ?? specifier, context) })

export function composeTree(patches: readonly string[]): Tree {
  const rows = Object.entries(BUNDLES).flatMap(([name, plugins]) => bundleRows(name, plugins))
  return { rows: patches.map((file) => resolve(file)).reduce(applyPatch, rows), builtIns: Object.values(BUNDLES).flat() }
}
