import { isPlainObject, parseJson } from '@drover/contracts/json'
import type { ToolCall } from '@drover/contracts/llm'

const sorted = (_: string, value: unknown): unknown =>
  isPlainObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

/** Equal for calls with the same name and arguments, whatever their spacing and order of keys. */
export function callKey({ name, arguments: json }: Pick<ToolCall, 'name' | 'arguments'>): string {
  try {
    return JSON.stringify([name, parseJson(json.trim() || '{}')], sorted)
  } catch {
    return `${name} ${json}`
  }
}
