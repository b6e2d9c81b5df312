import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.ts'

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['test/live/*.live.ts'], testTimeout: 300_000 },
})
