import { type Agent, SandboxMode } from '@drover/contracts/agent'

interface Confinement {
  mode: SandboxMode
  network: readonly string[]
}

/** Returns the sandbox that allows only what both arguments allow. */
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
 * Limits the agent of a child session to the rights that all its ancestors (root first) have.
 * `given` is the sandbox of the call that started the session. The tools of the operator's agents
 * are not applied here, since their plugins count too: the worker checks each call against them.
 */
export function confine(agent: Agent, ancestors: readonly Agent[], given?: Confinement): Agent {
  const lineage = [...ancestors, agent]
  const { pool, setup } = ancestors[0] ?? agent
  return {
    ...agent,
    // A child works in the root's workspace, so it uses the root's pool and setup.
    pool,
    setup,
    sandbox: ancestors.reduce(
      (granted, { sandbox }) => narrowSandbox(granted, sandbox),
      narrowSandbox(agent.sandbox, given),
    ),
    tools: { ...agent.tools, ask: lineage.flatMap(({ tools }) => tools.ask) },
    ceilings: [
      ...(agent.ceilings ?? []),
      ...ancestors.flatMap(({ stored, tools }) => (stored ? [tools] : [])),
    ],
    approvals: {
      expireSeconds: least(...lineage.map(({ approvals }) => approvals.expireSeconds)),
      distinctApprover: lineage.some(({ approvals }) => approvals.distinctApprover),
    },
  }
}
