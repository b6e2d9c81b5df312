import { isPlainObject, parseJson, stringifyJson } from '@drover/contracts/json'
import { Parking } from '@drover/plugin'

const REDACTED = '[REDACTED]'

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)

/** The part of its base64 that is the same whatever surrounds it, at each of the three offsets. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const padded = Buffer.concat([Buffer.alloc(offset), bytes])
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor((padded.length * 4) / 3)]
    return [padded.toString('base64'), padded.toString('base64url')].map((text) =>
      text.slice(start, end),
    )
  })
}

/** The ways in which a service commonly repeats what it was sent. */
function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret)
  const json = inJson(secret)
  return [
    secret,
    json,
    inJson(json),
    json.replaceAll('/', '\\/'),
    encodeURIComponent(secret),
    String(new URLSearchParams({ '': secret })).slice(1),
    bytes.toString('hex'),
    ...inBase64(bytes),
  ]
}

/** Returns a function that copies a tool's output without these secrets. */
export function redactor(secrets: readonly string[]): <Value>(value: Value) => Value {
  // In "Basic dXNlcjpwYXNz", the part after the scheme is secret by itself.
  const parts = secrets.flatMap((secret) => [secret, /^\w+ (\S{8,})$/.exec(secret)?.[1] ?? secret])
  const forms = [...new Set(parts.flatMap(formsOf))].sort((a, b) => b.length - a.length)
  const clean = (text: string): string =>
    forms.reduce((rest, form) => rest.replaceAll(form, REDACTED), text)

  function redact(value: unknown): unknown {
    if (typeof value === 'string') return clean(value)
    if (Array.isArray(value)) return value.map(redact)
    if (value instanceof Parking) return new Parking(value.kind, redact(value.detail))
    if (isPlainObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, at]) => [clean(key), redact(at)]))
    // A number, a URL or a class's instance stays as it is, unless its JSON would show a secret.
    const json = stringifyJson(value) ?? ''
    if (clean(json) === json) return value
    return /^["[{]/.test(json) ? redact(parseJson(json)) : REDACTED
  }
  return <Value>(value: Value) => redact(value) as Value
}
