import { equal, ok } from 'node:assert/strict'
import { play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import type { Operation } from './operation.ts'
import { prose, type Tenant, times } from './tenant.ts'

async function listWithSdk(sdk: Tenant['sdk'], query = {}) {
  const items = []
  for (let after: string | null | undefined; after !== null; ) {
    const page = await sdk.sessions({ ...query, after, limit: 1000 })
    items.push(...page.items)
    after = page.next
  }
  return items
}

/** Makes the session `long`, whose turns each have a tool call and an answer. */
async function record({ api }: Tenant, turns: number) {
  for (let turn = 0; turn < turns; turn++)
    await api.run(play(['echo', { text: prose(500) }]), { session: 'long' })
}

const exportOf = async ({ api }: Tenant) =>
  (await api.fetch('GET', '/v1/sessions/long/export')).text()

const hasTurns = (tenant: Tenant, turns: number) => async (copy: { id: string }) =>
  equal((await tenant.api.events(copy.id, 'turn/end')).length, turns)

export default [
  {
    name: "List an end user's sessions",
    sizes: [20, 2000],
    unit: 'sessions',
    seed: ({ api }, size) => times(size, () => api.as('ann').ok('POST', '/v1/sessions', {})),
    prepare: (t, size) => ({
      http: () => t.all('/v1/sessions', { api: t.api.as('ann') }),
      sdk: () => listWithSdk(t.sdk.asUser('ann')),
      cli: async () => (await t.cli(['list', '--user', 'ann', '--limit', `${size}`])).items,
      check: (items) => equal(items.length, size),
    }),
  },
  {
    name: 'Erase an end user',
    sizes: [3, 30],
    unit: 'sessions',
    async prepare(t, size, user) {
      await times(size, () => t.api.as(user).run('Hello'))
      return {
        http: () => t.api.ok('DELETE', `/v1/users/user:${user}`),
        sdk: () => t.sdk.eraseUser(`user:${user}`),
        cli: () => t.cli(['erase-user', `user:${user}`]),
        check: async () => equal((await t.all(`/v1/sessions?owner=user:${user}`)).length, 0),
      }
    },
  },
  {
    name: 'Search by words and metadata',
    sizes: [10, 300],
    unit: 'matches',
    async seed(t, size) {
      await times(size, () => t.api.run(`refund ${prose(300)}`, { metadata: { plan: 'pro' } }))
      await until('the index', async () => (await t.all('/v1/sessions?q=refund')).length === size)
    },
    prepare: (t, size) => ({
      http: () => t.all('/v1/sessions?q=refund&metadata.plan=pro'),
      sdk: () => listWithSdk(t.sdk, { q: 'refund', metadata: { plan: 'pro' } }),
      cli: async () =>
        (await t.cli(['list', '-q', 'refund', '--metadata', 'plan=pro', '--limit', '1000'])).items,
      check: (items) => equal(items.length, size),
    }),
  },
  {
    name: 'Rename a session',
    sizes: [3, 60],
    unit: 'turns',
    seed: record,
    prepare: (t, _, title) => ({
      http: () => t.api.ok('PATCH', '/v1/sessions/long', { title }),
      sdk: () => t.sdk.session('long').rename(title),
      cli: () => t.cli(['rename', 'long', title]),
      check: async () => equal((await t.sdk.session('long').get()).title, title),
    }),
  },
  {
    name: 'Fork',
    sizes: [3, 60],
    unit: 'turns',
    seed: record,
    prepare: (t, size) => ({
      http: () => t.api.ok('POST', '/v1/sessions/long/fork', {}),
      sdk: () => t.sdk.session('long').fork(),
      cli: () => t.cli(['fork', 'long']),
      check: hasTurns(t, size),
    }),
  },
  {
    name: 'Export',
    sizes: [3, 60],
    unit: 'turns',
    seed: record,
    prepare: (t, size) => ({
      http: () => exportOf(t),
      sdk: async () => (await t.sdk.session('long').export()).text(),
      cli: () => t.print(['export', 'long']),
      check: (lines) => equal(lines.match(/"type":"turn\/end"/g).length, size),
    }),
  },
  {
    name: 'Import',
    sizes: [3, 60],
    unit: 'turns',
    seed: record,
    async prepare(t, size, id) {
      const body = await exportOf(t)
      return {
        http: () => t.api.ok('POST', `/v1/sessions/import?id=${id}`, body),
        sdk: () => t.sdk.request('POST', '/v1/sessions/import', { query: { id }, body }),
        check: hasTurns(t, size),
      }
    },
  },
  {
    name: 'Rerun, until its report',
    sizes: [2, 20],
    unit: 'turns',
    seed: record,
    prepare: (t, size) => ({
      async http() {
        const { id } = await t.api.ok('POST', '/v1/sessions/long/reruns')
        return t.finished(`/v1/reruns/${id}`)
      },
      sdk: async () => (await t.sdk.session('long').rerun()).finished(),
      cli: async () => (await t.cli(['eval', '--session', 'long'])).sessions[0],
      check({ turns }) {
        equal(turns.length, size)
        ok(turns.every(({ verdict }: any) => verdict === 'same'))
      },
    }),
  },
] satisfies Operation[]
