export interface Finding {
  /** Only `fail` makes the command fail. */
  status: 'ok' | 'warn' | 'fail'
  message: string
  fix?: string
}

export const ok = (message: string): Finding => ({ status: 'ok', message })
export const warn = (message: string, fix: string): Finding => ({ status: 'warn', message, fix })
export const fail = (message: string, fix: string): Finding => ({ status: 'fail', message, fix })

export interface Check {
  name: string
  run(): Promise<Finding>
  /** The advice to print if `run` throws. */
  fix: string
}

export const TIMEOUT_MS = 5000
