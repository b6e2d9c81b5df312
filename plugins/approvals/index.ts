import { SERVICES } from '@drover/contracts/ids'
import { type RowDefinition, rowsOf } from '@drover/plugin'

/**
 * Approvals, questions and other parked calls: listing them, answering them and expiring them. The
 * worker's policy decides which calls need an approval.
 */
export const rows: RowDefinition[] = [
  ...rowsOf(SERVICES, {
    'parked-calls': () => import('./client/parked-calls.ts'),
    questions: () => import('./client/questions.ts'),
  }),
  ...rowsOf('session-store', {
    'approval-decisions': () => import('./store/decisions.ts'),
    'inbox-store': () => import('./store/inbox/methods.ts'),
    'parked-alarms': () => import('./store/alarms.ts'),
    'parked-answers': () => import('./store/answers.ts'),
    'parked-listing': () => import('./store/listing.ts'),
    'question-expiry': () => import('./store/question-expiry.ts'),
  }),
  ...rowsOf('tool-executor', { 'question-tool': () => import('./worker.ts') }),
  ...rowsOf('api', {
    'approval-routes': () => import('./api/approvals.ts'),
    'inbox-routes': () => import('./api/inbox.ts'),
    'question-routes': () => import('./api/questions.ts'),
  }),
]
