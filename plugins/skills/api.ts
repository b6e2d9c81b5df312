import { GuidanceUploaded, INSTRUCTIONS_FILE, SKILL_FILE } from '@drover/contracts/skills'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import type { z } from 'zod'

declare module '@drover/plugin' {
  interface SessionEventMap {
    /**
     * An AGENTS.md or SKILL.md was uploaded, so the workspace has guidance even if no turn has run.
     */
    'workspace/guidance-uploaded': z.infer<typeof GuidanceUploaded>
  }
}

export const inject = ['http', 'sessions']

const NAMES = [INSTRUCTIONS_FILE, SKILL_FILE].map((name) => name.toLowerCase())

/**
 * Logs an event when an AGENTS.md or SKILL.md is uploaded. Without it, the loop would assume that
 * the workspace of a session that has called no tool is empty, and not read it.
 */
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
