import { IssueCredential } from '@drover/contracts/credentials'
import { messageOf } from '@drover/contracts/errors'
import { refOf } from '@drover/contracts/sessions'
import { type Context, ToolError } from '@drover/plugin'
import { redactor } from './redact.ts'

export const inject = ['store']

/** Provides `ctx.callerCredentials`. A worker keeps no secret beyond the call that it is for. */
export function apply(ctx: Context): void {
  const { store } = ctx
  ctx.provide('callerCredentials', {
    async use(name, call, task) {
      const { session, callId, signal } = call
      // A secret could be split between two pieces of live output.
      call.progress = () => {}
      const secrets: string[] = []
      for (let rejected: string | undefined; ; ) {
        const request = { session: refOf(session), callId, name, rejected }
        const issued = await store.ask(session, IssueCredential, request, signal)
        if ('error' in issued) throw new ToolError(issued.error.code, issued.error.message)
        secrets.push(issued.secret)
        const redact = redactor(secrets)
        try {
          return redact(await task(issued.secret))
        } catch (error) {
          const code = error instanceof ToolError ? error.code : undefined
          if (code === 'CREDENTIAL_REJECTED' && issued.isRefreshable && !rejected) {
            rejected = issued.revision
            continue
          }
          // A new error, because the stack, the cause or any field of this one may hold the secret.
          const message = redact(messageOf(error))
          throw code ? new ToolError(code, message) : new Error(message)
        }
      }
    },
  })
}
