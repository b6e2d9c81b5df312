import { parseDocument } from 'yaml'

export interface SkillFile {
  name: string
  description: string
  /** Whether it may be loaded only once a user has named it. */
  isManual: boolean
  /** The names that the body uses for its arguments, in order. */
  parameters: string[]
  body: string
}

/** The opening line of front matter. A licence comment may come before it. */
const OPENING = /^(?:<!--(?:(?!-->).)*-->\s*)?---[^\S\n]*\n/s
const CLOSING = /^(?:---|\.\.\.)[^\S\n]*$/m
const KEY = /^["']?([\w-]+)["']?[ \t]*:/m
/** The start of a quoted or block scalar. */
const MARKED = /^\s*["'|>]/
const MAX_FRONT_MATTER = 16 * 1024
/** No more of a value is parsed, which bounds the time that a hostile one takes. */
const MAX_VALUE = 4096
/** The limit of the Agent Skills specification. */
const MAX_NAME = 64
/** Claude Code's limit for `description` and `when_to_use` together. */
const MAX_DESCRIPTION = 1536

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/**
 * The YAML source of each top-level value. Much real front matter is not valid YAML as a whole, as
 * with `argument-hint: [file] [format]`, so each value is parsed on its own.
 */
function fieldsOf(frontMatter: string): Map<string, string> {
  const text = frontMatter.replaceAll('\u00a0', ' ')
  const indent = /^([ \t]*)[^\s#]/m.exec(text)?.[1] ?? ''
  const [, ...parts] = text.replace(new RegExp(`^(?:#.*|${indent})`, 'gm'), '').split(KEY)
  const fields = new Map<string, string>()
  for (let at = 0; at < parts.length; at += 2)
    fields.set(parts[at]?.toLowerCase().replaceAll('_', '-') ?? '', parts[at + 1] ?? '')
  return fields
}

/**
 * A value as YAML reads it or, if that fails, as it was written. In unquoted prose, a "#" starts no
 * comment.
 */
function proseOf(source = ''): string {
  if (!MARKED.test(source)) return oneLine(source)
  const yaml = `value: ${source.slice(0, MAX_VALUE).replace(/^\t+/gm, '  ')}`
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'error' })
  const value = document.get('value')
  return oneLine(document.errors.length === 0 && typeof value === 'string' ? value : source)
}

/** A name or a flag, without any comment. */
function scalarOf(source = ''): string {
  return proseOf(MARKED.test(source) ? source : source.replace(/\s#.*/g, ''))
}

function split(text: string): { frontMatter: string; body: string } {
  const opening = OPENING.exec(text)?.[0]
  if (!opening) return { frontMatter: '', body: text }
  const rest = text.slice(opening.length)
  const closing = CLOSING.exec(rest.slice(0, MAX_FRONT_MATTER))
  if (!closing) throw new Error('its front matter must end with a "---" line within 16 KB')
  return {
    frontMatter: rest.slice(0, closing.index),
    body: rest.slice(closing.index + closing[0].length).trim(),
  }
}

/**
 * Parses a SKILL.md with LF line endings. The name defaults to the folder's, and the description to
 * the first paragraph. Throws if the file is unusable.
 */
export function parseSkill(file: string, folder: string): SkillFile {
  const { frontMatter, body } = split(file.trim())
  const fields = fieldsOf(frontMatter)
  const name = scalarOf(fields.get('name'))
  const summary =
    proseOf(fields.get('description')) ||
    oneLine(
      body
        .replace(/^#+ .*/gm, '')
        .trim()
        .split(/\n\s*\n/, 1)[0] || body,
    )
  if (!summary) throw new Error('it has no description and no instructions')
  return {
    name: name && name.length <= MAX_NAME ? name : folder,
    description: `${summary} ${proseOf(fields.get('when-to-use'))}`
      .trim()
      .slice(0, MAX_DESCRIPTION),
    isManual: /^(true|yes|on|1)$/i.test(scalarOf(fields.get('disable-model-invocation'))),
    parameters: scalarOf(fields.get('arguments')).match(/[a-z_][\w-]*/gi) ?? [],
    body,
  }
}

/** Whether Codex's settings for a skill, in agents/openai.yaml, keep it for users to name. */
export function isManualForCodex(settings: string): boolean {
  return /^[^#\n]*?\ballow_implicit_invocation["']?[ \t]*:\s*["']?(false|no|off)\b/im.test(settings)
}
