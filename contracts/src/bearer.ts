/** Whether a key can be sent as a bearer token: it must be ASCII, with no spaces. */
export function isSendable(key: string): boolean {
  return !/[^!-~]/.test(key)
}
