import { z } from 'zod'
import { method } from './rpc.ts'
import { SessionInfo } from './sessions.ts'

/** The file at a workspace's root that holds instructions for agents. */
export const INSTRUCTIONS_FILE = 'AGENTS.md'
/** The file in a skill's folder that describes the skill. */
export const SKILL_FILE = 'SKILL.md'
/** The name of the tool that loads a skill. */
export const SKILL_TOOL = 'skill'

/** A workspace's instructions for agents: its AGENTS.md and its skills. */
export interface Guidance {
  /** The text of its AGENTS.md. */
  instructions?: string
  /** The skills that the model may choose by itself. */
  skills: { name: string; description: string }[]
  /** Whether it also has skills that only a user may start. */
  hasManualSkills: boolean
  /** The guidance files that could not be loaded, each with the reason. */
  problems: string[]
}

/**
 * Reads a workspace's guidance. The loop has no access to workspaces, so it asks a service that
 * does.
 */
export const READ_GUIDANCE = {
  'tool-executor': method<Guidance>()(
    'tool-executor',
    'guidance',
    z.object({ session: SessionInfo }),
  ),
  api: method<Guidance>()('api', 'guidance', z.object({ session: SessionInfo })),
}

/** The data of the `workspace/guidance-uploaded` event. */
export const GuidanceUploaded = z.object({ path: z.string() })
