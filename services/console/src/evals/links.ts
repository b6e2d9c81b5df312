/** An eval is the reruns that have one label. */
export const evalPath = (label: string): string => `/evals?${new URLSearchParams({ label })}`

export const EVALS = { to: '/evals', label: 'Evals' }

/** The most sessions that one eval takes here, so that it is read in one request. */
export const MAX_SESSIONS = 500
