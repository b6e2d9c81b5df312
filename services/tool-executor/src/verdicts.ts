import type { Events } from '@deepseek-ai/cordis'
import { SandboxMode } from '@drover/contracts/agent'
import { describeIssues } from '@drover/contracts/errors'
import { stringifyJson } from '@drover/contracts/json'
import type { ToolInvocation, ToolVerdict } from '@drover/plugin/tool'
import { narrowSandbox } from '@drover/runtime/lineage'
import { z } from 'zod'
import { copyArguments } from './arguments.ts'

type Permit = Exclude<ToolVerdict, { kind: 'deny' }>

/** A verdict of the inner listeners, with its arguments as JSON at that moment: the outer one may change them in place. */
interface Heard {
  verdict: ToolVerdict
  judged?: string
}

/** A misspelled mode must not pass for a narrow one. */
const Narrowing = z
  .object({ mode: SandboxMode.optional(), network: z.array(z.string()).optional() })
  .optional()

function checkPermit(verdict: Permit | undefined): void {
  if (verdict?.kind !== 'allow' && verdict?.kind !== 'ask')
    throw new Error('a tools/pre-execute listener returned no verdict')
  const { error } = Narrowing.safeParse(verdict.sandbox)
  if (error)
    throw new Error(
      `a tools/pre-execute listener returned an invalid sandbox: ${describeIssues(error)}`,
    )
}

/**
 * Runs `tools/pre-execute` listeners, each around the later ones. The strictest verdict that any of them gives wins: deny
 * over ask over allow, and the narrowest sandbox. A listener cannot skip the later ones, overrule them, swallow their
 * errors, or return arguments that they have not judged.
 */
export async function judge(
  [listener, ...inner]: readonly Events['tools/pre-execute'][],
  call: ToolInvocation,
): Promise<ToolVerdict> {
  const granted = narrowSandbox(call.sandbox)
  if (!listener) return { kind: 'allow', arguments: call.arguments, sandbox: granted }
  const given = stringifyJson(call.arguments)
  const hearings: Promise<Heard>[] = []
  function next(changed = call): Promise<ToolVerdict> {
    const hearing = judge(inner, changed).then(
      (verdict): Heard =>
        verdict.kind === 'deny'
          ? { verdict }
          : { verdict, judged: stringifyJson(verdict.arguments) },
    )
    hearings.push(hearing)
    const copy = hearing.then(({ verdict }) =>
      verdict.kind === 'deny'
        ? { ...verdict }
        : { ...verdict, sandbox: structuredClone(verdict.sandbox) },
    )
    // The listener may never await it. A failure is thrown below.
    copy.catch(() => {})
    return copy
  }

  const own = await listener(call, next)
  if (own?.kind === 'deny') return own
  checkPermit(own)
  const calledNext = hearings.length > 0
  if (!calledNext) void next({ ...call, arguments: own.arguments ?? call.arguments })
  const last = await hearings.at(-1)
  if (last?.verdict.kind === 'deny') return last.verdict
  // A listener that returns the arguments as it got them does not undo the cleaning of the later ones.
  const edited = calledNext && own.arguments != null && stringifyJson(own.arguments) !== given
  const cleaned = edited ? own.arguments : last?.verdict.arguments
  if (stringifyJson(cleaned) !== last?.judged)
    void next({ ...call, arguments: copyArguments(cleaned) })

  const permits = [own]
  for (const { verdict } of await Promise.all(hearings)) {
    if (verdict.kind === 'deny') return verdict
    permits.push(verdict)
  }
  const asks = permits.filter(({ kind }) => kind === 'ask')
  return {
    kind: asks.length > 0 ? 'ask' : 'allow',
    reason: asks.find(({ reason }) => reason)?.reason,
    arguments: cleaned,
    sandbox: permits.reduce(
      (all, { sandbox }) => narrowSandbox(all, sandbox),
      narrowSandbox(granted, call.sandbox),
    ),
  }
}
