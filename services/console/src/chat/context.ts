import type { SessionHandle } from '@drover/client'
import type { Log } from '../session/log.ts'

/** The session that a chat shows, and what the person may do in it. */
export interface ChatContext {
  session: SessionHandle
  log: Log
  canSend: boolean
  canFork: boolean
}
