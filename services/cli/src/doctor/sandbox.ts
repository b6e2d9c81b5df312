import type { AgentConfig } from '@drover/contracts/agent'
import type { Environment, LoadedRow } from '@drover/kernel/load'
import { Bubblewrap, Config, needsSandbox } from '@drover/tool-executor/sandbox/bubblewrap'
import { NO_PROC } from '@drover/tool-executor/sandbox/diagnosis'
import { findProgram } from '@drover/tool-executor/sandbox/programs'
import { tryCommand } from '@drover/tool-executor/sandbox/trial'
import { type Check, fail, ok, warn } from './finding.ts'

const WORKER_PROGRAMS = {
  bash: 'bash',
  rg: 'ripgrep',
  flock: 'util-linux',
  nsenter: 'util-linux',
}

/** Runs a command as a worker with these rows would. */
export function sandbox(rows: readonly LoadedRow[], env: Environment): Check {
  const config = rows.find(({ row }) => row.id === 'sandbox')?.config as Config | undefined
  const isNeeded = rows.some(
    ({ row, config }) =>
      row.name === 'drover-harness/agent' && needsSandbox(config as AgentConfig, env),
  )
  return {
    name: 'sandbox',
    fix: 'See docs/sandbox.md.',
    async run() {
      const bubblewrap = new Bubblewrap(config ?? Config.parse({}), env, [])
      const can = await bubblewrap.capabilities
      if (can.lack)
        return isNeeded || !config
          ? fail(`commands would be refused: ${can.lack.cause}`, can.lack.cure)
          : warn(`no agent here has bash, which would be refused: ${can.lack.cause}`, can.lack.cure)
      const missing = Object.entries(WORKER_PROGRAMS).find(
        ([program]) => !findProgram(program, env.PATH),
      )
      if (missing) return fail(`${missing[0]} is missing`, `Install ${missing[1]}.`)
      await tryCommand(bubblewrap)
      if (!can.proc) return warn(NO_PROC.cause, NO_PROC.cure)
      return can.filter
        ? ok('ran a command, with a /proc of its own and a system call filter')
        : warn(
            'ran a command, with no system call filter',
            'Use x86-64 or arm64, and leave `syscallFilter` on in the row `sandbox`.',
          )
    },
  }
}
