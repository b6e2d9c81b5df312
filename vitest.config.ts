import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: {
    alias: {
      'drover-harness/client': join(import.meta.dirname, 'libs/client/src/index.ts'),
      'drover-harness/testing': join(import.meta.dirname, 'services/cli/src/testing/index.ts'),
    },
  },
  test: {
    include: ['{contracts,libs,services,plugins,test,examples}/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    // These only stop a test that hangs. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Most tests wait on other processes, so more workers than cores finish sooner.
    maxWorkers: 3,
  },
})
