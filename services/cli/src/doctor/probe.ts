import { AgentConfig } from '@drover/contracts/agent'
import type { ModelFailure, ModelReply, Route } from '@drover/contracts/llm'
import { runAttempt } from '@drover/llm-gateway/attempt'
import { ReplyBuilder } from '@drover/llm-gateway/reply'
import type { RuntimeContext } from '@drover/runtime/context'
import { type Finding, fail, ok, warn } from './finding.ts'

/** Who asks for a route: the first agent that uses it, if any does. */
export interface Caller {
  params: AgentConfig['params']
  tenant: string
}

const TIMEOUT_SECONDS = 30
const TOOL = {
  name: 'ping',
  description: 'Confirms that tools work.',
  inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
}

const FIXES: Record<string, string | undefined> = {
  AUTHENTICATION: 'Correct the key or the identity, and check that it may use this model.',
  NO_PROVIDER: 'Set what is missing, or correct the route.',
  BAD_REQUEST: "Check the model's name, the provider's address and the agent's `params`.",
  NETWORK: "Check the provider's address, and that this machine can reach it.",
  QUOTA: "Add credit to the provider's account.",
}

function failed({ code, message }: ModelFailure): Finding {
  return code === 'RATE_LIMITED'
    ? warn(message, 'Try again later.')
    : fail(message, FIXES[code] ?? "Try again, and check the provider's status.")
}

function judge({ toolCalls, usage }: ModelReply, route: Route, seconds: string): Finding {
  if (!toolCalls.some(({ name }) => name === TOOL.name))
    return warn(
      `answered in ${seconds} s, but did not call the tool`,
      'Check that the model takes tools, and that its server has them turned on.',
    )
  const cost =
    usage.cost === undefined
      ? 'no price, so no cost budgets: its row can give `price` or `standsFor`'
      : `cost $${usage.cost.toFixed(6)}`
  const window = route.contextWindow.toLocaleString('en')
  return ok(`called a tool in ${seconds} s; window ${window}; ${cost}`)
}

/** Asks the model to call a tool, in one request that takes the same path as an agent's. */
export async function probe(
  { host, llm: { models } }: RuntimeContext,
  name: string,
  { params, tenant }: Caller,
): Promise<Finding> {
  const route = models.resolve(name)
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000)
  const started = performance.now()
  const reply = await runAttempt(
    { hooks: host.hooks, models },
    {
      request: {
        route,
        params,
        system: 'This is a test of the connection.',
        tools: [TOOL],
        messages: [{ role: 'user', content: 'Call the tool ping with the word "hello".' }],
      },
      session: { tenant, id: 'doctor', uid: 'doctor', agent: 'doctor', workspace: { kind: 'own' } },
      agent: { ...AgentConfig.parse({}), name: 'doctor' },
      turn: 1,
      step: 1,
      attempt: 1,
      signal,
      waitOutsideSlot: (wait) => wait,
    },
    undefined,
    new ReplyBuilder(),
    undefined,
  )
  if (signal.aborted)
    return fail(
      `no whole reply came in ${TIMEOUT_SECONDS} s`,
      'Try again once the model is loaded.',
    )
  return reply.failure
    ? failed(reply.failure)
    : judge(reply, route, ((performance.now() - started) / 1000).toFixed(1))
}
