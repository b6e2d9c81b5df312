import { expect, test } from 'vitest'
import { validateJson } from './json-schema.ts'

test("a tenant's schema does not wait for all that another tenant has queued", async () => {
  const order: string[] = []
  const check = (tenant: string) =>
    validateJson({ type: 'null' }, null, tenant).then(() => order.push(tenant))
  await Promise.all([...Array.from({ length: 50 }, () => check('noisy')), check('quiet')])
  expect(order.indexOf('quiet')).toBe(1)
})
