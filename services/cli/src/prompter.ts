import { createInterface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Approval } from '@drover/contracts/approvals'
import { DroverError } from '@drover/contracts/errors'
import type { Answers, PendingQuestion, Question } from '@drover/contracts/questions'
import type { Caller } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import { escapeInvisible, plain } from './format.ts'

type Waiting = Pick<Context, 'approvals' | 'questions'>

const POLL_MS = 200

function promptOf({ question, options = [], multi_select }: Question): string {
  const choices = options.map(
    ({ label, description }, index) =>
      `  ${index + 1}. ${label}${description ? `: ${description}` : ''}\n`,
  )
  const how =
    options.length === 0 ? 'Answer' : `${multi_select ? 'Numbers' : 'A number'}, or your own answer`
  return plain(`${question}\n${choices.join('')}${how}: `)
}

function answerOf({ options = [], multi_select }: Question, typed: string): Answers[number] {
  const labels = typed
    .split(/[\s,]+/)
    .map((word) => (/^\d+$/.test(word) ? options[Number(word) - 1]?.label : undefined))
  if (!labels.every((label) => label !== undefined)) return typed || null
  return multi_select ? labels : labels.join(', ')
}

/**
 * Prompts the user at the terminal for approvals and answers. Without a terminal, it denies every
 * approval and leaves every question unanswered.
 */
export class Prompter {
  readonly #ctx: Waiting
  readonly #caller: Caller
  readonly #present = process.stdin.isTTY && process.stderr.isTTY

  constructor(ctx: Waiting, caller: Caller) {
    this.#ctx = ctx
    this.#caller = caller
  }

  /**
   * Prompts until the signal aborts. It polls, because a subagent's requests are in another log.
   */
  async attend(session: string, signal: AbortSignal): Promise<void> {
    const query = { tenant: this.#caller.tenant, session }
    for (; ; await sleep(POLL_MS, undefined, { signal })) {
      for (const approval of (await this.#ctx.approvals.list(query)).items)
        await this.#decide(approval, signal)
      for (const asked of (await this.#ctx.questions.list(query)).items)
        await this.#answer(asked, signal)
    }
  }

  async #decide(
    { id, name, arguments: json, reason }: Approval,
    signal: AbortSignal,
  ): Promise<void> {
    const deny = (why: string): Promise<unknown> =>
      this.#ctx.approvals.decide(id, { decision: 'deny', reason: why }, this.#caller)
    try {
      if (!this.#present)
        return void (await deny('it needs an approval, and there is no terminal to ask on'))
      const answer = await this.ask(
        `${escapeInvisible(`${reason ? `${reason}\n` : ''}${name} ${json}`)}\nAllow this call? [y/N] `,
        signal,
      )
      if (/^y(es)?$/i.test(answer))
        await this.#ctx.approvals.decide(id, { decision: 'allow' }, this.#caller)
      else await deny(/^(no?)?$/i.test(answer) ? 'the user said no' : answer)
    } catch (error) {
      if (!(error instanceof DroverError)) throw error
      // The approval expired, was decided by someone else, or needs a different approver.
      console.error(`drover: ${error.message}`)
      if (error.code === 'FORBIDDEN') await deny(error.message).catch(() => {})
    }
  }

  async #answer({ id, questions }: PendingQuestion, signal: AbortSignal): Promise<void> {
    const answers: Answers = []
    for (const question of questions)
      answers.push(
        this.#present ? answerOf(question, await this.ask(promptOf(question), signal)) : null,
      )
    await this.#ctx.questions.answer(id, answers, this.#caller).catch((error: unknown) => {
      if (!(error instanceof DroverError)) throw error
      console.error(`drover: ${error.message}`)
    })
  }

  /** Prompts for one line. The end of input counts as an empty answer. */
  async ask(prompt: string, signal: AbortSignal): Promise<string> {
    if (process.stdin.readableEnded) return ''
    // Not in raw mode, so that Ctrl-C stays a signal.
    const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false })
    try {
      const ended = new Promise<string>((resolve) => lines.once('close', () => resolve('')))
      return (await Promise.race([lines.question(prompt, { signal }), ended])).trim()
    } finally {
      lines.close()
    }
  }
}
