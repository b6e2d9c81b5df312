import { type RowDefinition, rowsOf } from '@drover/plugin'

/** What the chat protocols share: matching a client's history to a session, pausing and resuming. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', {
    'chat-branches': () => import('./store/branches.ts'),
    'chat-positions': () => import('./store/positions.ts'),
  }),
  ...rowsOf('api', { 'chat-sessions': () => import('./api/chats.ts') }),
]
