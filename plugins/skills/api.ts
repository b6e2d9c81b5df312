import type { Context } from '@deepseek-ai/cordis'
import type {} from '@drover/api/http'
import { GuidanceUploaded, INSTRUCTIONS_FILE, SKILL_FILE } from '@drover/contracts/guidance'

export const inject = ['http', 'sessions']

const NAMES = [INSTRUCTIONS_FILE, SKILL_FILE].map((name) => name.toLowerCase())

/** The loop does not look into a workspace that the log shows to be empty, so an upload that it should see is logged. */
export function apply({ http: { app }, sessions }: Context): void {
  sessions.define('workspace/guidance-uploaded', GuidanceUploaded)
  app.addHook('onSend', ({ method, routeOptions, params, identity }, reply, _payload, done) => {
    if (
      method !== 'PUT' ||
      reply.statusCode >= 300 ||
      routeOptions.url !== '/v1/sessions/:id/files/*'
    )
      return done()
    const { id, '*': path } = params as { id: string; '*': string }
    if (!NAMES.includes(path.toLowerCase().split('/').at(-1) ?? '')) return done()
    sessions
      .get({ tenant: identity.tenant, id })
      .then((session) =>
        sessions.append(session, 'workspace/guidance-uploaded', { path }, 'guidance uploaded'),
      )
      .then(() => done(), done)
  })
}
