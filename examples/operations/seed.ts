import { Jobs } from './jobs.ts'

using jobs = new Jobs(process.env.OPERATIONS_DB ?? 'operations.db')
jobs.fail(
  { tenant: 'default', principal: 'operator' },
  'charge-order-1042',
  'card 4111 1111 1111 1111 was charged twice',
)
jobs.fail(
  { tenant: 'default', principal: 'operator' },
  'sync-invoices',
  'login refused for postgres://sync:s3cret@billing/main',
)
jobs.fail({ tenant: 'default', principal: 'payroll' }, 'pay-salaries', 'the bank timed out')
