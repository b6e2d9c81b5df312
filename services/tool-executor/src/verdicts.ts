import { SandboxMode } from '@drover/contracts/agent'
import { describeIssues } from '@drover/contracts/errors'
import { stringifyJson } from '@drover/contracts/json'
import { appliesTo } from '@drover/kernel/hooks'
import type { Events, ToolInvocation, ToolVerdict } from '@drover/plugin'
import { narrowSandbox } from '@drover/runtime/lineage'
import { z } from 'zod'
import { copyArguments } from './arguments.ts'

type Permit = Exclude<ToolVerdict, { kind: 'deny' }>

/**
 * The verdict of the later listeners. `judged` is a JSON copy of its arguments, since the earlier
 * listener may change them in place.
 */
interface InnerVerdict {
  verdict: ToolVerdict
  judged?: string
}

/** Validates a verdict's `sandbox`, so that a misspelled mode is not mistaken for a restriction. */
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
 * Runs `tools/pre-execute` listeners, each wrapping the later ones. The strictest verdict wins:
 * deny over ask over allow, and the narrowest sandbox. A listener cannot skip the later ones,
 * overrule them, swallow their errors, or return arguments that they have not checked.
 */
export async function judge(
  [listener, ...inner]: readonly Events['tools/pre-execute'][],
  call: ToolInvocation,
): Promise<ToolVerdict> {
  const granted = narrowSandbox(call.sandbox)
  if (!listener) return { kind: 'allow', arguments: call.arguments, sandbox: granted }
  if (!appliesTo(listener, call)) return judge(inner, call)
  const given = stringifyJson(call.arguments)
  const innerRuns: Promise<InnerVerdict>[] = []
  function next(changed = call): Promise<ToolVerdict> {
    const innerRun = judge(inner, changed).then(
      (verdict): InnerVerdict =>
        verdict.kind === 'deny'
          ? { verdict }
          : { verdict, judged: stringifyJson(verdict.arguments) },
    )
    innerRuns.push(innerRun)
    const copy = innerRun.then(({ verdict }) =>
      verdict.kind === 'deny'
        ? { ...verdict }
        : { ...verdict, sandbox: structuredClone(verdict.sandbox) },
    )
    // The listener may never await this promise. Any failure is rethrown below.
    copy.catch(() => {})
    return copy
  }

  const own = await listener(call, next)
  if (own?.kind === 'deny') return own
  checkPermit(own)
  const calledNext = innerRuns.length > 0
  if (!calledNext) void next({ ...call, arguments: own.arguments ?? call.arguments })
  const last = await innerRuns.at(-1)
  if (last?.verdict.kind === 'deny') return last.verdict
  // Returning the arguments unchanged does not undo the changes of later listeners.
  const edited = calledNext && own.arguments != null && stringifyJson(own.arguments) !== given
  const cleaned = edited ? own.arguments : last?.verdict.arguments
  if (stringifyJson(cleaned) !== last?.judged)
    void next({ ...call, arguments: copyArguments(cleaned) })

  const permits = [own]
  for (const { verdict } of await Promise.all(innerRuns)) {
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
