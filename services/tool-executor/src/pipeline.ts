import { callKey, type ParkedAnswer } from '@drover/contracts/approvals'
import type { Content } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import { parseJson, stringifyJson } from '@drover/contracts/json'
import type { OnLoss, ResumeEvent, ToolWork } from '@drover/contracts/work'
import { appliesTo, type Hooks } from '@drover/kernel/hooks'
import {
  type Context,
  type Engagement,
  isRepeatable,
  Parking,
  type Scope,
  type ToolDefinition,
  ToolError,
  type ToolInvocation,
  type ToolResult,
} from '@drover/plugin'
import { conform, parseArguments } from './arguments.ts'
import { describe } from './catalog.ts'
import { type Clearance, type Policy, withheld } from './policy.ts'
import { passRerunGate, Replayed } from './rerun-gate.ts'
import { RUNNING, type RunningCall } from './running-call.ts'

/** The error result that the model gets for a thrown error. */
export function errorResult(error: unknown): ToolResult {
  return {
    isError: true,
    code: error instanceof ToolError ? error.code : 'TOOL_FAILED',
    content: messageOf(error) || 'The tool failed.',
  }
}

/**
 * The error result of a call that this delivery did not run. It warns the model if an idempotent
 * call may have run on a lost worker.
 */
export function refusalOf(
  error: unknown,
  { redelivered }: ToolWork,
  tool: ToolDefinition | undefined,
): ToolResult {
  const result = errorResult(error)
  if (!redelivered || (tool && !tool.idempotent)) return result
  return {
    ...result,
    content: `${result.content} An earlier attempt at this call was lost, and may have taken effect.`,
  }
}

function textOf(output: unknown): string {
  return typeof output === 'string' ? output : (stringifyJson(output) ?? '')
}

function render(tool: ToolDefinition, raw: unknown, input: unknown): ToolResult {
  const checked = tool.output ? conform(tool.output, raw) : { data: raw }
  if (checked.problem !== undefined)
    throw new ToolError(
      'INVALID_OUTPUT',
      `${tool.name} ran, but its output is not valid: ${checked.problem}`,
    )
  const output = checked.data
  const content: Content = tool.render ? tool.render(output, input) : textOf(output)
  return {
    isError: false,
    content,
    presentation: tool.present?.(output, input),
    facts: tool.facts?.(output, input),
  }
}

/**
 * Takes a call through validation, policy, its claim, the tool and the review of its result. Any
 * failure becomes an error result for the model.
 */
export class Pipeline {
  readonly #running: RunningCall
  readonly #hooks: Hooks
  readonly #policy: Policy
  readonly #log: Context['log']
  readonly #scope: Scope | undefined
  readonly #worker: string
  readonly #call: ToolInvocation & { [RUNNING]: RunningCall }
  /** The arguments that an approver put in place of the model's, as JSON. */
  readonly #edit: string | undefined
  #changedArguments: string | undefined

  constructor(
    running: RunningCall,
    tool: ToolDefinition | undefined,
    { agent, scope }: Engagement,
    policy: Policy,
    { hooks, address, log }: Context['host'],
  ) {
    this.#running = running
    this.#hooks = hooks
    this.#policy = policy
    this.#log = log
    this.#scope = scope
    this.#worker = address
    this.#edit = this.#resumed('approval/decided')?.data.arguments
    const { session, call, turn, principal, claims, metadata, traceparent } = running.work
    const { callId, name } = call.data
    this.#call = {
      [RUNNING]: running,
      callId,
      name,
      arguments: undefined,
      tool,
      session,
      agent,
      turn,
      tenant: session.tenant,
      principal,
      claims,
      metadata: metadata ?? session.metadata ?? {},
      traceparent,
      idempotencyKey: callKey(session, callId),
      sandbox: { mode: agent.sandbox.mode, network: agent.sandbox.network },
      signal: running.signal,
      abort: running.abort,
      waitOutsideSlot: running.waitOutsideSlot,
      // Live output is not redacted, so withhold it whenever a policy might redact the result.
      progress: policy.mayRedact ? () => {} : running.progress,
    }
  }

  /** `rollsBack` is true if the session's files change only when a result commits. */
  async run(rollsBack: boolean): Promise<void> {
    const running = this.#running
    const { answer } = running.work
    const outcome = await (answer
      ? Promise.try(() => this.#renderAnswer(answer))
      : this.#execute(rollsBack)
    ).catch(errorResult)
    if (!outcome || running.lost.aborted) return
    if (outcome instanceof Replayed) return this.#close(outcome.result)
    if (running.abandoned && !running.claimed && 'isError' in outcome && outcome.isError) return
    running.flushProgress()
    const raw = await this.#upload(outcome)
    if (running.lost.aborted) return
    if (raw instanceof Parking) {
      const data = {
        callId: this.#call.callId,
        kind: raw.kind,
        detail: raw.detail,
        alarm: raw.alarm,
      }
      return void (await running.finish(() => ({ type: 'tool/parked', data })))
    }
    return this.#close(await this.#review(raw))
  }

  async #close(result: ToolResult): Promise<void> {
    const running = this.#running
    // If this delivery logged no `tool/start`, its result records the changed arguments.
    const cleaned = running.claimed && !running.work.rolledBack ? undefined : this.#changedArguments
    const committed = await running.close(result, cleaned)
    if (committed)
      this.#hooks.notify('tools/result', this.#scope, { call: this.#call, result: committed })
  }

  /**
   * Turns a parked call's answer into its result. The call has already run, so this works even if
   * its tool has since been changed, removed or hidden.
   */
  #renderAnswer(answer: string): ToolResult {
    const call = this.#call
    const { tool } = call
    const { work } = this.#running
    const { output, error } = parseJson<ParkedAnswer>(answer)
    const isSameTool =
      tool !== undefined && describe(tool).hash === (work.call.data.hash ?? describe(tool).hash)
    const json = this.#edit ?? work.arguments
    try {
      call.arguments = parseJson(json)
      if (tool) call.arguments = parseArguments(tool, json)
      if (tool && !error) return render(tool, output, call.arguments)
    } catch (failure) {
      if (isSameTool && !error) throw failure
    }
    if (error) throw new ToolError(error.code, error.message)
    return { isError: false, content: textOf(output) }
  }

  /** Runs the call. Returns undefined if it awaits approval, or if this delivery must not run it. */
  async #execute(rollsBack: boolean): Promise<ToolResult | Parking | Replayed | undefined> {
    const running = this.#running
    const call = this.#call
    const { tool, callId } = call
    let approval: EventDraft | undefined
    try {
      if (!tool || !this.#policy.shows(running.work.call.data))
        throw new ToolError('UNKNOWN_TOOL', `There is no tool "${call.name}".`)
      call.arguments = parseArguments(tool, this.#edit ?? running.work.arguments)
      const clearance = await this.#policy.clear(call, tool, running.work.call.data.others)
      this.#changedArguments = clearance.changed ?? this.#edit
      if (call.session.rerun) {
        const gate = { hooks: this.#hooks, scope: this.#scope, rollsBack }
        const replayed = await passRerunGate(call, running.work.arguments, gate)
        if (replayed) return replayed
      } else approval = this.#approval(clearance)
      if (rollsBack && !approval) running.onLoss = this.#onLoss(tool)
    } catch (error) {
      return refusalOf(error, running.work, tool)
    }
    if (approval) return void (await running.report(approval))

    if (!tool.idempotent) {
      running.claimed ||= await running.report({
        type: 'tool/start',
        data: { callId, worker: this.#worker, arguments: this.#changedArguments },
      })
      if (!running.claimed) return undefined
    } else if (running.onLoss === 'retry' && (!running.isOffer || running.work.redelivered)) {
      // Until the store knows that, the call would wait out a timeout if this worker died.
      if (!(await running.report())) return undefined
    }
    const output = await running.outcomeOf(() =>
      this.#hooks.waterfall('tools/execute', this.#scope, call, async (last) => {
        // A listener that retries must not start the body again after a cancel or a timeout.
        call.signal.throwIfAborted()
        return tool.execute(call.arguments, last)
      }),
    )
    if (!(output instanceof Parking)) return render(tool, output, call.arguments)
    if (call.session.rerun) throw new ToolError('DENIED', 'A call in a rerun cannot wait.')
    return output
  }

  #onLoss(tool: ToolDefinition): OnLoss | undefined {
    const call = this.#call
    const mayRunAgain =
      tool.changesOnlyFiles?.(call) &&
      this.#hooks
        .listeners('tools/execute', this.#scope)
        .every((listener) => isRepeatable(listener) || !appliesTo(listener, call))
    if (mayRunAgain) return 'retry'
    return tool.usesWorkspace ? 'undo' : undefined
  }

  /** Uploads the call's files. If they were undone instead, the outcome is an error that says why. */
  async #upload(outcome: ToolResult | Parking): Promise<ToolResult | Parking> {
    const running = this.#running
    if (!running.files) return outcome
    try {
      const upload = running.files.upload()
      // The tool has finished, so its result does not wait to get the slot back.
      void running.lendSlotDuring(upload)
      await upload
      return outcome
    } catch (error) {
      running.files = undefined
      return errorResult(error)
    }
  }

  /**
   * The `approval/asked` event to commit, if the call still needs approval. Throws if approval was
   * denied.
   */
  #approval({ ask, changed }: Clearance): EventDraft | undefined {
    const decided = this.#resumed('approval/decided')?.data
    if (!ask && !decided) return undefined
    const { session, callId, name, agent, principal } = this.#call
    const args = stringifyJson(this.#call.arguments)
    if (decided?.decision === 'deny')
      throw new ToolError(
        'DENIED',
        `The call was not approved${decided.reason ? `: ${decided.reason}` : '.'}`,
      )
    if (this.#edit && changed)
      throw new ToolError('DENIED', "The call was denied: policy would change the approver's edit.")
    if (decided && !this.#edit && this.#resumed('approval/asked')?.data.arguments !== args)
      throw new ToolError('DENIED', 'The arguments changed after the call was approved.')
    if (decided) return undefined
    const { expireSeconds, distinctApprover } = agent.approvals
    const expiresAt =
      expireSeconds === undefined
        ? undefined
        : new Date(Date.now() + expireSeconds * 1000).toISOString()
    const id = callKey(session, callId)
    return {
      type: 'approval/asked',
      data: {
        id,
        callId,
        name,
        arguments: args,
        reason: ask?.reason,
        principal,
        distinctApprover: distinctApprover || undefined,
        expiresAt,
      },
    }
  }

  async #review(raw: ToolResult): Promise<ToolResult> {
    const call = this.#call
    try {
      const result = await this.#policy.review({ call, result: raw })
      return await this.#hooks.waterfall(
        'tools/spill',
        this.#scope,
        { call, result },
        async (last) => last.result,
      )
    } catch (error) {
      return errorResult(withheld(error, call, this.#log))
    }
  }

  #resumed<Type extends ResumeEvent['type']>(
    type: Type,
  ): Extract<ResumeEvent, { type: Type }> | undefined {
    return this.#running.work.resume.findLast(
      (event): event is Extract<ResumeEvent, { type: Type }> => event.type === type,
    )
  }
}
