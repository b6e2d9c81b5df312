import { pino } from 'pino'
import { expect, test } from 'vitest'
import { Host } from './host.ts'

test('a service that could not start stops, though one of its rows is still waiting', async () => {
  const tree = { rows: [], builtIns: [] }
  const log = pino({ level: 'silent' })
  const host = new Host({ service: 'api', lane: 'main', tree, env: {}, log })
  const row = (id: string, apply: () => unknown) => ({
    row: { id, layer: 'test' },
    module: { apply },
  })
  const rows = [
    row('waiting', () => new Promise(() => {})),
    row('broken', () => Promise.reject(new Error('it is broken'))),
  ]
  await expect(host.start(rows)).rejects.toThrow('it is broken')
  await expect(host.stop(new AbortController().signal)).resolves.toBeUndefined()
})
