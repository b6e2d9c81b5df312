import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import tsconfig from './tsconfig.json' with { type: 'json' }

// Tests import the public modules by the names that users do. tsconfig.json maps those to sources.
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [source = '']]) => ({
  find: new RegExp(`^${name.replace('*', '(.+)')}$`),
  replacement: join(import.meta.dirname, source.replace('*', '$1')),
}))

// These would take CI to its time limit, so only `npm run test:console` runs them.
const views = process.env.DROVER_TEST_VIEWS ? [] : ['test/console/{chat,inbox,manage}.test.ts']

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['{contracts,libs,services,plugins,test,examples}/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...views],
    // These timeouts only stop a test that hangs. The benchmarks measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Most tests wait on other processes, so more workers than cores finish sooner.
    maxWorkers: 3,
  },
})
