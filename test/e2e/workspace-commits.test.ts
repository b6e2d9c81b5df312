/** The store's side of workspaces, with two stores, and workers that the tests move by hand. */
import { GiveUpCall } from '@drover/contracts/store'
import * as Workspaces from '@drover/contracts/workspaces'
import { workspaceKeyOf } from '@drover/session/workspace-key'
import pg from 'pg'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { type BareCall, BareWorker } from '../fixture/bare-worker.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const tenant = 'default'
let stack: Stack
let workers: BareWorker[] = []
const arrived: BareCall[] = []

beforeAll(async () => {
  stack = await startStack({
    patch: [{ id: 'takeover', config: { workerSilenceMs: 3000 } }],
    processes: [['session-store'], ['session-store', 'api', 'agent-loop', 'llm-gateway']],
  })
})
afterEach(async () => {
  await Promise.all(workers.map((worker) => worker.die()))
  workers = []
})
afterAll(() => stack?.stop())

async function startWorker(slots = 64) {
  const url = stack.env.DROVER_NATS_URL as string
  const worker = await BareWorker.start(url, slots, (call) => arrived.push(call))
  workers.push(worker)
  return worker
}

/** The next delivery of a call of the session. */
function next(session: string) {
  return until(`a call of ${session}`, () => {
    const index = arrived.findIndex(({ work }) => work.session.id === session)
    return index < 0 ? undefined : arrived.splice(index, 1)[0]
  })
}

/** Starts a turn that makes one call, and returns the call's first delivery. */
async function call(session: string, workspace?: string, tool = 'change') {
  await stack.api.start(play([tool, {}]), { session, workspace })
  return next(session)
}

const nameOf = ({ work }: BareCall) => ({ tenant, key: workspaceKeyOf(work.session) })
const treeOf = async (call: BareCall) =>
  (await stack.query('select tree from workspaces where key = $1', [nameOf(call).key]))[0]?.tree
const resultOf = async (session: string) => (await stack.api.event(session, 'tool/result')).data
const historyOf = ({ work }: BareCall) =>
  stack.query(
    'select seq, turn, before, after, cause, prepared from workspace_history where session = $1 order by id',
    [work.session.uid],
  )

describe('files', () => {
  test('commit with their result, and only once', async () => {
    await startWorker()
    const first = await call('once')
    await first.claim('retry')
    const draft = await first.open()
    expect(draft).toMatchObject({ tree: null, prepared: false })
    expect(await first.open()).toEqual(draft)
    expect(await first.commit(draft, 'A')).toEqual({ status: 'committed' })
    expect(await first.commit(draft, 'A')).toEqual({ status: 'committed' })
    expect(await first.commit(draft, 'B')).toEqual({ status: 'closed' })
    const { seq } = await stack.api.event('once', 'tool/result')
    expect(await historyOf(first)).toEqual([
      { seq, turn: 1, before: null, after: 'A', cause: 'call', prepared: false },
    ])
    expect(await stack.query('select from workspace_drafts')).toEqual([])

    const second = await call('once')
    const again = await second.open()
    expect(again).toMatchObject({ tree: 'A', family: draft.family })
    await second.commit(again, 'A')
    expect(await historyOf(first)).toHaveLength(1)
  })

  test('of a call are held back, with its result, until it has merged an upload', async () => {
    const worker = await startWorker()
    const writer = await call('merge')
    const draft = await writer.open()
    const upload = async (tree: string, { draft, tree: base }: Workspaces.Draft) => {
      const { session } = writer.delivered
      const params = { tenant, session, files: { draft, base, tree }, cause: 'upload' as const }
      return worker.ask(Workspaces.CommitFiles, params)
    }
    const drafts = await Promise.all(
      [1, 2, 3, 4].map(() => worker.ask(Workspaces.OpenDraft, nameOf(writer))),
    )
    const outcomes = await Promise.all(drafts.map((one, index) => upload(`U${index}`, one)))
    const winner = outcomes.findIndex(({ status }) => status === 'committed')
    const moved = { status: 'moved', tree: `U${winner}` }
    expect(outcomes.toSpliced(winner, 1)).toEqual([moved, moved, moved])
    expect(await upload(moved.tree, drafts[winner])).toEqual({ status: 'committed' })

    expect(await writer.commit(draft, 'mine')).toEqual(moved)
    expect(await stack.api.events('merge', 'tool/result')).toEqual([])
    const bases = 'select bases from workspace_drafts where id = $1'
    expect(await stack.query(bases, [draft.draft])).toEqual([{ bases: [moved.tree] }])
    await writer.commit({ ...draft, tree: moved.tree }, 'both')
    expect(await historyOf(writer)).toMatchObject([
      { before: null, after: moved.tree, cause: 'upload' },
      { before: moved.tree, after: 'both', cause: 'call' },
    ])
  })

  test('commit without a session, but never for another tenant or under a dropped draft', async () => {
    const worker = await startWorker()
    const name = { tenant, key: `${tenant}/named/alone` }
    const commit = (tenant: string, draft: string, base: string | null) =>
      worker.ask(Workspaces.CommitFiles, {
        tenant,
        files: { draft, base, tree: 'A' },
        cause: 'upload',
      })
    expect(await worker.ask(Workspaces.GetWorkspace, name)).toBeUndefined()
    const { draft } = await worker.ask(Workspaces.OpenDraft, name)
    const dropped = (await worker.ask(Workspaces.OpenDraft, name)).draft
    await worker.ask(Workspaces.DropDraft, { tenant, draft: dropped })
    expect(await commit(tenant, dropped, null)).toEqual({ status: 'revoked' })
    expect(await commit('other', draft, null)).toEqual({ status: 'revoked' })
    expect(await commit(tenant, draft, 'old')).toEqual({ status: 'moved', tree: null })
    expect(await commit(tenant, draft, null)).toEqual({ status: 'committed' })
    expect(await worker.ask(Workspaces.GetWorkspace, name)).toMatchObject({ tree: 'A' })
  })

  test('of a setup stay when its call is lost', async () => {
    const worker = await startWorker()
    const lost = await call('setup')
    await lost.claim('retry')
    const { draft } = await lost.open()
    const { session } = lost.delivered
    const files = { draft, base: null, tree: 'cloned' }
    await worker.ask(Workspaces.CommitFiles, { tenant, session, files, cause: 'setup' })
    expect(await lost.open()).toMatchObject({ draft, tree: 'cloned', prepared: true })
    await worker.ask(GiveUpCall, lost.delivered)
    const again = await next('setup')
    expect(await again.open()).toMatchObject({ tree: 'cloned', prepared: true })
    await again.close()
  })

  test('wait for a locked workspace, and hold up no other', async () => {
    await startWorker()
    const [locked, other] = [await call('locked'), await call('unlocked')]
    const draft = await locked.open()
    const operator = new pg.Client(stack.servers.postgres.url)
    await operator.connect()
    await operator.query('begin')
    await operator.query('select from workspaces where key = $1 for update', [nameOf(locked).key])
    const waiting = locked.commit(draft, 'A')
    await until('the wait to be logged', () =>
      stack.replicas.some(({ output }) => output.includes('another transaction has locked')),
    )
    expect(await other.commit(await other.open(), 'B')).toEqual({ status: 'committed' })
    await operator.end()
    expect(await waiting).toEqual({ status: 'committed' })
  })

  test('need a new draft after a failover has lost the first', async () => {
    await startWorker()
    const writer = await call('failover')
    const draft = await writer.open()
    await stack.query('delete from workspaces where key = $1', [nameOf(writer).key])
    await stack.query('delete from workspace_drafts where id = $1', [draft.draft])
    expect(await writer.commit(draft, 'A')).toEqual({ status: 'revoked' })
    expect(await writer.commit(await writer.open(), 'A')).toEqual({ status: 'committed' })
  })
})

describe('the writers of a workspace', () => {
  test('take turns in the order in which they asked, however the one before ends', async () => {
    await startWorker()
    const calls = await Promise.all([0, 1, 2, 3, 4].map((index) => call(`line${index}`, 'line')))
    const [commits, cancelled, erased, fails, last] = calls
    const draft = await commits.open()
    for (const waiter of calls.slice(1)) expect(await waiter.open(false)).toBe('busy')
    const turns = calls.slice(1).map((waiter) => waiter.open())
    await commits.commit(draft, 'A')
    const stale = await turns[0]
    await stack.api.ok('POST', '/v1/sessions/line1/cancel')
    expect(await turns[1]).toMatchObject({ tree: 'A' })
    expect(await cancelled.commit(stale, 'stale')).toEqual({ status: 'closed' })
    expect(await last.open(false)).toBe('busy')
    await stack.api.ok('DELETE', `/v1/sessions/${erased.work.session.id}`)
    await turns[2]
    await fails.close()
    await last.commit(await turns[3], 'B')
    expect(await treeOf(last)).toBe('B')
  })

  test('lose no change when many ask at once', async () => {
    await Promise.all([startWorker(), startWorker()])
    const calls = await Promise.all([...'abcdefghijkl'].map((id) => call(`race-${id}`, 'race')))
    const outcomes = await Promise.all(
      calls.map(async (writer) => {
        const draft = await writer.open()
        return (await writer.commit(draft, `${draft.tree ?? ''}x`)).status
      }),
    )
    expect(new Set(outcomes)).toEqual(new Set(['committed']))
    expect(await treeOf(calls[0])).toBe('x'.repeat(12))
  })

  test('do not wait for one whose lane has ended', async () => {
    await startWorker()
    const [dead, live] = [await call('dead', 'lanes'), await call('live', 'lanes')]
    await dead.open()
    await stack.query(
      "update sessions set lane = 'run', keeper = 'run.session-store.v2-0', ledger = replace(ledger, 'main.tool', 'run.tool') where id = 'dead'",
    )
    expect(await live.commit(await live.open(), 'A')).toEqual({ status: 'committed' })
  })
})

describe('when a worker dies', () => {
  let doomed: BareWorker
  let files: BareCall
  let stale: Workspaces.Draft

  beforeAll(async () => {
    doomed = await startWorker()
    files = await call('files')
    const network = await call('network')
    await Promise.all([files.claim('retry'), network.claim('undo'), network.open()])
    stale = await files.open()
    const { session } = files.delivered
    for (const id of ['kept', 'removed'])
      await doomed.ask(Workspaces.PinWorkspace, { session, id, pool: 'default' })
    await doomed.ask(Workspaces.UnpinWorkspace, { session, id: 'removed' })
    await doomed.die()
  })

  test('a call that can only change files runs again, and its old draft is revoked', async () => {
    const heir = await startWorker()
    const again = await next('files')
    expect(again.work.rolledBack).toBe(true)
    expect(await again.claim('retry')).toBe(true)
    const draft = await again.open()
    const { session } = files.delivered
    const late = { draft: stale.draft, base: null, tree: 'stale' }
    expect(
      await heir.ask(Workspaces.CommitFiles, { tenant, session, files: late, cause: 'setup' }),
    ).toEqual({ status: 'revoked' })
    await again.commit(draft, 'A')
    expect(await resultOf('files')).toMatchObject({ content: 'A' })
    expect(await stack.api.events('files', 'tool/start')).toHaveLength(1)
  })

  test('any other claimed call says what became of its files', async () => {
    expect(await resultOf('network')).toMatchObject({
      code: 'TOOL_OUTCOME_UNKNOWN',
      content: expect.stringContaining('were undone'),
    })
  })

  test('each of its pins becomes one job', async () => {
    await expect
      .poll(() =>
        stack.query("select session, payload from jobs where kind = 'workspace/pin-lost'"),
      )
      .toEqual([
        {
          session: files.work.session.uid,
          payload: JSON.stringify({ id: 'kept', worker: doomed.address }),
        },
      ])
  })
})

describe("a workspace's calls", () => {
  async function change(session: string) {
    const writer = await call(session)
    await writer.commit(await writer.open(), 'A')
    return writer
  }

  test('go to the worker that has it, until that one drains', async () => {
    await Promise.all([startWorker(), startWorker(), startWorker()])
    const home = (await change('placed')).worker
    for (let turn = 0; turn < 5; turn++) expect((await change('placed')).worker).toBe(home)
    home.bus.leave()
    void home.consumer.stop()
    const heir = (await change('placed')).worker
    expect(heir).not.toBe(home)
    for (let turn = 0; turn < 5; turn++) expect((await change('placed')).worker).toBe(heir)
  })

  test('move from a worker whose slots are full, unless it has pinned the workspace', async () => {
    const home = await startWorker(1)
    await change('free')
    const { session } = (await change('pinned')).delivered
    await home.ask(Workspaces.PinWorkspace, { session, id: 'job', pool: 'default' })
    const busy = await call('busy', undefined, 'think')
    const idle = await startWorker()
    const pinned = change('pinned')
    await stack.api.event('pinned', 'tool/call', 2)
    expect((await change('free')).worker).toBe(idle)
    const manager = await idle.bus.jetStream()
    await until('the ticket to be handed back', async () => {
      const info = await manager.consumers.info('DROVER_WORK', 'main-tools-default')
      return info.num_redelivered > 0
    })
    await busy.close()
    expect((await pinned).worker).toBe(home)
  })
})

test('the first proposal of a setting stands', async () => {
  const worker = await startWorker()
  const agree = (proposal?: string) =>
    worker.ask(Workspaces.AgreeOnSetting, { name: 'objects', proposal })
  await stack.query('delete from workspace_settings')
  expect([await agree(), await agree('a'), await agree('b'), await agree()]).toEqual([
    undefined,
    'a',
    'a',
    'a',
  ])
})
