import type { MemoryFilter } from '@drover/client'
import { tableOr } from '../format.ts'
import type { Remote } from './connect.ts'

export async function list(
  { drover, print }: Remote,
  { owner, agent, scope, query }: MemoryFilter & { query?: string },
): Promise<void> {
  const items = await drover.memories.list({ owner, agent, scope, q: query })
  const rows = items.map(({ id, scope, owner = '', agent, name }) => [
    id,
    scope,
    owner,
    agent,
    name,
  ])
  print({ items }, tableOr('No notes.', ['ID', 'SCOPE', 'OWNER', 'AGENT', 'NAME'], rows))
}

export async function show({ drover, print }: Remote, _: object, id: string): Promise<void> {
  const memory = await drover.memories.get(id)
  print(memory, `${memory.name} (${memory.updatedAt})\n\n${memory.text}`)
}

export async function remove({ drover, print }: Remote, _: object, id: string): Promise<void> {
  await drover.memories.delete(id)
  print({ id }, 'Erased.')
}
