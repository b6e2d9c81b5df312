import { SERVICES } from '@drover/contracts/ids'
import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf(SERVICES, {
    'parked-calls': () => import('@drover/plugin/approvals'),
    'event-consumers': () => import('@drover/plugin/feeds/consumers'),
  }),
  ...rowsOf('session-store', {
    'approval-decisions': () => import('@drover/session-store/parking/approvals'),
    'feed-cursors': () => import('@drover/session-store/feeds/cursors'),
    'parked-answers': () => import('@drover/session-store/parking/answers'),
    'parked-listing': () => import('@drover/session-store/parking/listing'),
  }),
  ...rowsOf('api', {
    'approval-routes': () => import('@drover/api/routes/approvals'),
    'projection-routes': () => import('@drover/api/routes/projections'),
  }),
]
