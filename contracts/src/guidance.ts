import { z } from 'zod'
import { method } from './rpc.ts'
import { SessionInfo } from './sessions.ts'

export const INSTRUCTIONS_FILE = 'AGENTS.md'
export const SKILL_FILE = 'SKILL.md'

/** What a workspace has to say to an agent. */
export interface Guidance {
  /** The text of its AGENTS.md. */
  instructions?: string
  skills: { name: string; description: string }[]
  /** Files that were meant as guidance and cannot be used, each with the reason. */
  problems: string[]
}

/** The loop has no workspaces, so it asks a service that has. */
export const READ_GUIDANCE = {
  'tool-executor': method<Guidance>()(
    'tool-executor',
    'guidance',
    z.object({ session: SessionInfo }),
  ),
  api: method<Guidance>()('api', 'guidance', z.object({ session: SessionInfo })),
}

export const GuidanceUploaded = z.object({ path: z.string() })

declare module './events.ts' {
  interface SessionEventMap {
    /** The workspace is not empty, though no turn may have run in it yet. */
    'workspace/guidance-uploaded': z.infer<typeof GuidanceUploaded>
  }
}
