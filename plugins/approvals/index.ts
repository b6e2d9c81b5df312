import { SERVICES } from '@drover/contracts/ids'
import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Calls that wait: for an approval, for the answers to questions, or for a plugin. */
export const rows: BuiltIn[] = [
  ...rowsOf(SERVICES, {
    'parked-calls': () => import('./client/approvals.ts'),
    questions: () => import('./client/questions.ts'),
  }),
  ...rowsOf('session-store', {
    'approval-decisions': () => import('./store/approvals.ts'),
    'parked-answers': () => import('./store/answers.ts'),
    'parked-listing': () => import('./store/listing.ts'),
    'question-expiry': () => import('./store/question-expiry.ts'),
  }),
  ...rowsOf('tool-executor', { 'question-tool': () => import('./worker.ts') }),
  ...rowsOf('api', {
    'approval-routes': () => import('./api/approvals.ts'),
    'question-routes': () => import('./api/questions.ts'),
  }),
]
