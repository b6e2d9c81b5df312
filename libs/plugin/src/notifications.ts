declare module '@deepseek-ai/cordis' {
  interface Events {
    /**
     * Runs in `api`. A plugin fires it with `runListeners`, to tell webhooks of something that is in
     * no session's log. If a listener throws, the plugin should fire it again later.
     */
    'api/notification'(notification: Notification): Promise<unknown>
  }
}

/** A message for the webhooks that take its type. */
export interface Notification {
  /** The same on every attempt, so that a receiver can ignore repeats. */
  id: string
  type: string
  tenant: string
  /** When it happened, in ISO 8601. */
  time: string
  /** 1 on the first try. */
  attempt: number
  data: object
}
