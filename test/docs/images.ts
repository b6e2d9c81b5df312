/** Takes the docs' pictures of the console, on real services with a scripted model. */
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { screenshots, setTheme, startConsole } from '../fixture/console.ts'
import type { Reply } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'

const call = (name: string, args: object, text?: string): Reply => ({
  text,
  calls: [{ name, arguments: args }],
})

const FIX = 'Invoices are a cent short. Find out why, and fix it'
const TOTAL =
  'export const total = (lines) =>\n  lines.reduce((sum, { price }) => sum + Math.floor(price * 100), 0)\n'
const ANSWER = `\`total\` rounded each price **down**. In floating point, \`19.99 * 100\` is just under 1999, so that line lost a cent.

\`\`\`js
lines.reduce((sum, { price }) => sum + Math.round(price * 100), 0)
\`\`\`

It now rounds to the nearest cent, and 19.99 comes to 1999.`

/** The replies to each prompt, step by step. */
const TURNS: Record<string, Reply[]> = {
  [FIX]: [
    call('read', { file_path: 'total.js' }, "I'll start with how the total is computed."),
    call('bash', { command: 'awk \'BEGIN { printf "%.13f\\n", 19.99 * 100 }\'' }),
    call('edit', { file_path: 'total.js', old_string: 'Math.floor', new_string: 'Math.round' }),
    { text: ANSWER },
  ],
  'Book the venue for the spring meetup': [
    call('ask_user_question', {
      questions: [
        {
          question: 'Which day suits you?',
          options: [{ label: 'Tuesday' }, { label: 'Thursday' }],
        },
      ],
    }),
  ],
}
const COMMANDS = {
  'Refund order 1042, which arrived broken':
    'billing refund --order 1042 \\\n  --amount 84.00 --reason damaged',
  'Ship the checkout fix to staging': 'git push origin fix/checkout:staging',
  'Free some space on the build machine': 'find build/cache -mtime +30 -delete',
  'Add the missing index on orders': 'psql -c "create index concurrently on orders (customer)"',
  'Release version 2.4.1 of the SDK': 'npm version 2.4.1 && npm publish',
  'Restart the stuck export worker': 'kubectl rollout restart deployment/export',
}
for (const [prompt, command] of Object.entries(COMMANDS))
  TURNS[prompt] = [call('bash', { command })]
const CHATS = [
  "Summarise yesterday's support tickets",
  'Which customers are close to their limit?',
  'Draft the release notes for March',
  'Why did the nightly import slow down?',
  'Translate the onboarding mail into French',
]

/** A made-up month of usage. */
const USAGE = `
  insert into usage_totals (tenant, day, agent, version, model, base, turns, failures, steps, timed_turns, latency_ms,
    max_latency_ms, input_tokens, output_tokens, cached_input_tokens, cache_write_tokens, reasoning_tokens, cost, unpriced, estimated)
  select 'default', current_date - ago, agent, 0, 'openai/example', '', turns, turns * (8 + ago * ago % 11) / 900, 3 * turns, turns,
    turns * (ms + ago * ago * 37 % 700), 61000, 9000 * turns, 400 * turns, 0, 0, 0, turns * ms * 0.000004, false, false
  from generate_series(0, 29) ago,
    (values ('support', 900, 3000), ('operations', 220, 8000), ('default', 120, 5000)) agents (agent, size, ms),
    lateral (select size * (40 - ago / 2 + ago * 5 % 7) / 40 as turns) day`

const agent = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
const web = await startConsole({
  patch: [{ insert: [agent('support', {}), agent('operations', { tools: { ask: ['bash'] } })] }],
  async script({ prompt, results }) {
    await new Promise((resolve) => setTimeout(resolve, 300))
    return TURNS[prompt]?.[results.length] ?? 'Done.'
  },
})

async function picture(name: string, path: string, ready: (page: Page) => Promise<unknown>) {
  const page = await web.open(path)
  await ready(page)
  await page.waitForTimeout(1000)
  await setTheme(page, 'light')
  await page.screenshot({
    caret: 'initial',
    path: join(import.meta.dirname, `../../docs/images/${name}.png`),
  })
  await screenshots(page, name)
  await page.close()
}

try {
  // This comes first, because the scripted model's turns have no price.
  await web.stack.query(USAGE)
  await picture('usage', '/usage', (page) => page.getByRole('table').first().waitFor())

  const { api } = web.stack
  await Promise.all(
    CHATS.map((prompt, n) =>
      api.as(['maria', 'tom', 'yuki'][n % 3]!).run(prompt, { agent: 'support' }),
    ),
  )
  const waiting = Object.keys(TURNS).filter((prompt) => prompt !== FIX)
  for (const prompt of waiting.toReversed()) await api.start(prompt, { agent: 'operations' })
  await until(
    'the inbox',
    async () => (await api.ok('GET', '/v1/sessions?state=waiting')).items.length === waiting.length,
  )
  await api.ok('POST', '/v1/sessions', { id: 'invoices' })
  await api.fetch('PUT', '/v1/sessions/invoices/files/total.js', TOTAL)
  await api.run(FIX, { session: 'invoices' })

  await picture('chat', '/sessions/invoices', (page) => page.getByText('nearest cent').waitFor())
  await picture('trajectory', '/sessions/invoices/trajectory?show=request', (page) =>
    page.getByLabel('Timeline').waitFor(),
  )
  await picture('workspace', '/sessions/invoices/workspace?turn=1', (page) =>
    page.getByText('Turn 1 changed').waitFor(),
  )
  await picture('inbox', '/inbox', (page) =>
    page.getByRole('main').getByText('Refund order 1042').first().click(),
  )
  await picture('sessions', '/sessions', (page) => page.getByRole('table').waitFor())
} finally {
  await web.stop()
}
