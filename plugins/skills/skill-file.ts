import { parseDocument } from 'yaml'

export interface SkillFile {
  name: string
  description: string
  body: string
}

const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*$/ms
const MAX_FRONT_MATTER = 16 * 1024
/** The limits of the Agent Skills specification. */
const MAX_NAME = 64
const MAX_DESCRIPTION = 1024

const oneLine = (value: unknown): string =>
  typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : ''

/**
 * Parses a SKILL.md with LF line endings. The name defaults to the folder's. Throws if the file is
 * invalid.
 */
export function parseSkill(file: string, folder: string): SkillFile {
  const text = file.trim()
  const match = text.startsWith('---') ? FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER)) : null
  if (match?.index !== 0)
    throw new Error('it must start with front matter between two "---" lines, of at most 16 KB')
  // People write "description: Use when: ...". That is not valid YAML, but other agents accept it.
  const yaml = (match[1] ?? '')
    .replaceAll('\u00a0', ' ')
    .replace(/^(description:)[ \t]+([^\s"'|>].*[:#].*)$/gim, '$1 >-\n $2')
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'error' })
  const [error] = document.errors
  if (error)
    throw new Error(`its front matter is not valid YAML: ${error.message.split(' at line')[0]}`)
  const fields = new Map(
    Object.entries(document.toJS() ?? {}).map(([key, value]) => [
      key.toLowerCase(),
      oneLine(value),
    ]),
  )
  const name = fields.get('name') || folder
  const description = fields.get('description')
  if (!description) throw new Error('its front matter has no `description`')
  if (name.length > MAX_NAME) throw new Error(`its name is longer than ${MAX_NAME} characters`)
  return {
    name,
    description: description.slice(0, MAX_DESCRIPTION),
    body: text.slice(match[0].length).trim(),
  }
}
