import { type Agent, SandboxMode } from '@drover/contracts/agent'

interface Confinement {
  mode: SandboxMode
  network: readonly string[]
}

/** What both allow. */
export function narrowSandbox(
  granted: Confinement,
  { mode = granted.mode, network = granted.network }: Partial<Confinement> = {},
): Agent['sandbox'] {
  const modes = SandboxMode.options
  return {
    mode: modes.indexOf(mode) < modes.indexOf(granted.mode) ? mode : granted.mode,
    network: granted.network.filter((host) => network.includes(host)),
  }
}

function least(...limits: (number | undefined)[]): number | undefined {
  const set = limits.filter((limit) => limit !== undefined)
  return set.length > 0 ? Math.min(...set) : undefined
}

/**
 * A subagent's settings, with no right that one of its ancestors (root first) lacks. `given` is the sandbox of the
 * call that started it. Which tools it has is not a matter of one config: the worker asks each ancestor.
 */
export function confine(agent: Agent, ancestors: readonly Agent[], given?: Confinement): Agent {
  const lineage = [...ancestors, agent]
  const { pool, setup } = ancestors[0] ?? agent
  return {
    ...agent,
    // It works in the root's workspace, so it does so where the root does, and as the root prepared it.
    pool,
    setup,
    sandbox: ancestors.reduce(
      (granted, { sandbox }) => narrowSandbox(granted, sandbox),
      narrowSandbox(agent.sandbox, given),
    ),
    tools: { ...agent.tools, ask: lineage.flatMap(({ tools }) => tools.ask) },
    approvals: {
      expireSeconds: least(...lineage.map(({ approvals }) => approvals.expireSeconds)),
      distinctApprover: lineage.some(({ approvals }) => approvals.distinctApprover),
    },
  }
}
