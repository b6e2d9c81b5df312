import { ApiError, type Drover, trafficOf } from '@drover/client'
import { DroverError } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { AgentDefinition, Weights } from '@drover/contracts/stored-agents'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { stringify } from 'yaml'
import { table, tableOr } from '../format.ts'
import { readAgents } from './agent-files.ts'
import type { Remote } from './connect.ts'

function versionOf(text: string): number {
  const digits = /^[v@]?([1-9]\d{0,8})$/i.exec(text)?.[1]
  if (digits) return Number(digits)
  throw new DroverError('INVALID_REQUEST', `"${text}" is not a version, such as 2`)
}

function describeSplit(weights: Weights = {}): string {
  const shares = Object.entries(trafficOf({ weights }))
  return (
    shares.map(([version, share]) => `@${version} ${+share.toFixed(2)}%`).join(', ') || 'newest'
  )
}

export async function apply(
  { drover, print }: Remote,
  { traffic }: { traffic?: number },
  files: string[],
): Promise<void> {
  const agents = readAgents(files)
  const before = await drover.agents()
  for (const { file, name, definition } of agents) {
    const publishing =
      traffic === undefined
        ? drover.agent(name).publish(definition)
        : drover.agent(name).publishWithShare(definition, traffic)
    const { version } = await publishing.catch((error: unknown) => {
      throw error instanceof ApiError
        ? new DroverError(error.code, `${file}, agent "${name}": ${error.message}`)
        : error
    })
    const old = before.find((agent) => agent.name === name)
    const changed = old?.version !== version
    const { weights } = (traffic === undefined ? old : await drover.agent(name).get()) ?? {}
    const lines = [`${name}@${version} ${changed ? 'published' : 'is unchanged'}.`]
    if (weights) lines.push(`Traffic: ${describeSplit(weights)}.`)
    if (weights && !weights[version])
      lines.push(`It gets none. To give it all: drover agents traffic ${name} newest`)
    print({ name, version, changed, weights }, lines.join(' '))
  }
}

export async function list({ drover, print }: Remote): Promise<void> {
  const items = await drover.agents()
  const rows = items.map(({ name, version, extends: base, weights, extendable, description }) => [
    name,
    ...(base
      ? [`${version}`, base, describeSplit(weights)]
      : ['-', extendable ? '(extendable)' : '-', '-']),
    description?.replace(/\s+/g, ' ') ?? '',
  ])
  print({ items }, table([['NAME', 'VERSION', 'EXTENDS', 'TRAFFIC', 'DESCRIPTION'], ...rows]))
}

interface Side {
  label: string
  definition?: AgentDefinition
}

async function sideAt(drover: Drover, name: string, version = 0): Promise<Side> {
  if (version === 0) return { label: '/dev/null' }
  const label = `${name}@${version}`
  const found = await drover.agent(name).version(version)
  if (!found) throw new DroverError('AGENT_NOT_FOUND', `there is no version ${label}`)
  return { label, definition: found.definition }
}

function patchOf(from: Side, to: Side): string {
  const [before = '', after = ''] = [from, to].map(
    ({ definition }) => definition && stringify(definition, { lineWidth: 0 }),
  )
  if (before === after) return ''
  return createTwoFilesPatch(from.label, to.label, before, after, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  })
}

export async function diff(
  { drover, print }: Remote,
  { exitCode }: { exitCode?: boolean },
  operand: string,
  from?: string,
  to?: string,
): Promise<void> {
  let patch = ''
  if (Id.safeParse(operand).success) {
    const newest = (await drover.agent(operand).get())?.version
    if (!newest) throw new DroverError('AGENT_NOT_FOUND', `there is no stored agent "${operand}"`)
    const before = await sideAt(drover, operand, from ? versionOf(from) : newest - 1)
    patch = patchOf(before, await sideAt(drover, operand, to ? versionOf(to) : newest))
  } else {
    if (to) throw new DroverError('INVALID_REQUEST', 'a file is compared with one version')
    for (const { name, definition } of readAgents([operand])) {
      const version = from ? versionOf(from) : (await drover.agent(name).get())?.version
      patch += patchOf(await sideAt(drover, name, version), { label: operand, definition })
    }
  }
  print({ patch }, patch.trimEnd() || 'No changes.')
  if (patch && exitCode) process.exitCode = 1
}

export async function traffic(
  { drover, print }: Remote,
  _: object,
  name: string,
  shares: string[],
): Promise<void> {
  const weights: Weights = {}
  const words = shares.join(' ').match(/[^\s,]+/g) ?? []
  for (const share of `${words}`.toLowerCase() === 'newest' ? [] : words) {
    const [, version, weight] = /^(.+)=(\d+(?:\.\d+)?)%?$/.exec(share) ?? []
    if (!version)
      throw new DroverError('INVALID_REQUEST', `"${share}" is not a share, such as 2=10`)
    weights[versionOf(version)] = Number(weight)
  }
  await drover.agent(name).split(weights)
  print({ weights }, `Traffic of ${name}: ${describeSplit(weights)}.`)
}

export async function compare(
  { drover, print }: Remote,
  { from, to }: { from?: string; to?: string },
  name: string,
): Promise<void> {
  const { items } = await drover.usage({ agent: name, groupBy: ['version'], from, to })
  const rows = items.map(({ version = '-', turns, failures, steps, latencyMs, usage }) => {
    const perTurn = (total: number | undefined, digits: number): string =>
      total === undefined || turns === 0 ? '-' : (total / turns).toFixed(digits)
    return [
      `${version}`,
      `${turns}`,
      `${failures} (${perTurn(100 * failures, 1)}%)`,
      perTurn(steps, 1),
      latencyMs?.mean.toFixed(0) ?? '-',
      latencyMs?.max.toFixed(0) ?? '-',
      perTurn(usage.inputTokens + usage.outputTokens, 0),
      perTurn(usage.cost, 5),
    ]
  })
  const head = 'VERSION,TURNS,FAILURES,STEPS/TURN,MEAN MS,MAX MS,TOKENS/TURN,USD/TURN'.split(',')
  print({ items }, tableOr(`"${name}" has no turns in these days.`, head, rows))
}

export async function history({ drover, print }: Remote, _: object, name: string): Promise<void> {
  const items = await drover.agent(name).changes()
  const rows = items.map(({ createdAt, principal, kind, version, weights }) => [
    createdAt,
    principal,
    {
      version: `published @${version}`,
      traffic: `set traffic to ${describeSplit(weights)}`,
      delete: 'deleted',
    }[kind],
  ])
  print({ items }, table([['WHEN', 'WHO', 'WHAT'], ...rows]))
}

export async function rollback(
  { drover, print }: Remote,
  _: object,
  name: string,
  to?: string,
): Promise<void> {
  const version = await drover.agent(name).rollBack(to ? versionOf(to) : undefined)
  print({ name, version }, `${name}@${version} has all the traffic.`)
}

export async function remove({ drover, print }: Remote, _: object, name: string): Promise<void> {
  await drover.agent(name).delete()
  print({ name }, 'Deleted.')
}
