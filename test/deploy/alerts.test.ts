import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse, stringify } from 'yaml'

const RULES = join(import.meta.dirname, '../../deploy/dashboard/alerts.yml')

const ready = (service: string) => `drover_ready{service="${service}"}`
const QUOTA = 'drover_model_failures_total{code="QUOTA"}'
const UNKNOWN = 'drover_tool_calls_total{outcome="TOOL_OUTCOME_UNKNOWN"}'

/** An hour of a healthy deployment whose pool is at zero, with one sample a minute. */
const HEALTHY = {
  [ready('api')]: '1x60',
  [ready('session-store')]: '1x60',
  [ready('agent-loop')]: '1x60',
  [ready('llm-gateway')]: '1x60',
  [QUOTA]: '0x60',
  'drover_turns_total{reason="completed"}': '0+100x60',
  'drover_turns_total{reason="error"}': '0+1x60',
  'drover_http_requests_total{status="200"}': '0+1000x60',
  'drover_http_requests_total{status="503"}': '0+1x60',
  'drover_queue_depth{queue="model"}': '0 3 '.repeat(30).trim(),
  'drover_stalled_turns{waiting_for="approval"}': '5x60',
  'drover_sessions{state="running"}': '50x60',
}
const GONE = '1x50 stale'

/** What differs from the healthy hour, and the one alert that fires at its end. */
const CASES: [what: string, series: Record<string, string>, alert?: string][] = [
  ['nothing is wrong', {}],
  ['every api is gone', { [ready('api')]: GONE }, 'ServiceMissing'],
  ['every loop is gone', { [ready('agent-loop')]: GONE }, 'ServiceMissing'],
  ['every gateway is gone', { [ready('llm-gateway')]: GONE }, 'ServiceMissing'],
  ['every store is gone', { [ready('session-store')]: GONE }, 'StoreMissing'],
  ['no api is ready', { [ready('api')]: '1x50 0x10' }, 'ServiceNotReady'],
  ['one api of two is not ready', { 'drover_ready{service="api",pod="b"}': '0x60' }],
  ['a first QUOTA failure', { [QUOTA]: '0x55 1x5' }, 'ProviderRefuses'],
  ['a QUOTA failure before the first scrape', { [QUOTA]: '_x55 1x5' }, 'ProviderRefuses'],
  ['a QUOTA failure long ago', { [QUOTA]: '_x5 1x55' }],
  ['a QUOTA failure long ago, and missed scrapes', { [QUOTA]: '1x44 stale _x7 1x7' }],
  ['an unknown outcome', { [UNKNOWN]: '0x55 1x5' }, 'ToolOutcomesUnknown'],
  ['an unknown outcome before the first scrape', { [UNKNOWN]: '_x55 1x5' }, 'ToolOutcomesUnknown'],
  ['a queue stays full', { 'drover_queue_depth{queue="model"}': '3x60' }, 'QueueNotDraining'],
  ['turns stall', { 'drover_stalled_turns{waiting_for="loop"}': '1x60' }, 'TurnsStalled'],
  ['turns wait for admission', { 'drover_sessions{state="queued"}': '1x60' }, 'Backlog'],
  ['turns fail', { 'drover_turns_total{reason="error"}': '0+10x60' }, 'TurnsFailing'],
  [
    'a provider is slow',
    {
      'drover_first_token_seconds_bucket{le="30"}': '0+5x60',
      'drover_first_token_seconds_bucket{le="60"}': '0+10x60',
      'drover_first_token_seconds_bucket{le="+Inf"}': '0+10x60',
    },
    'FirstTokenSlow',
  ],
  ['loops keep dying', { 'drover_takeovers_total{from="agent-loop"}': '0+1x60' }, 'Takeovers'],
  ['the relay is behind', { drover_unrelayed_sessions: '1x60' }, 'RelayBehind'],
  ['a job keeps failing', { drover_failing_jobs: '1x60' }, 'JobsFailing'],
  ['requests fail', { 'drover_http_requests_total{status="503"}': '0+50x60' }, 'ApiErrors'],
]

test.each(CASES)('promtool finds the right alerts when %s', (_, series, alert) => {
  const dir = mkdtempSync(join(tmpdir(), 'drover-alerts-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const input = Object.entries({ ...HEALTHY, ...series })
  const firing = {
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: '1h',
    exp_samples: alert ? [{ labels: `{alertname="Drover${alert}"}`, value: 1 }] : [],
  }
  const unit = {
    interval: '1m',
    input_series: input.map(([series, values]) => ({ series, values })),
    promql_expr_test: [firing],
  }
  const file = join(dir, 'test.yml')
  writeFileSync(file, stringify({ rule_files: [RULES], tests: [unit] }))
  const { status, output, error } = spawnSync('promtool', ['test', 'rules', file])
  expect(status, `${error ?? output}`).toBe(0)
})

test('every alert has a case', () => {
  const { rules } = parse(readFileSync(RULES, 'utf8')).groups[0]
  expect(new Set(CASES.flatMap(([, , alert]) => (alert ? `Drover${alert}` : [])))).toEqual(
    new Set(rules.map(({ alert }) => alert)),
  )
})
