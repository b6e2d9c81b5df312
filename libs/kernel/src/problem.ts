import { STATUS_CODES } from 'node:http'
import { ERROR_STATUS, type ErrorCode } from '@drover/contracts/errors'
import type { Problem } from '@drover/contracts/http'

export function problemWith(code: ErrorCode, detail: string): Problem {
  const status = ERROR_STATUS[code]
  return { type: 'about:blank', title: STATUS_CODES[status] ?? '', status, code, detail }
}
