/**
 * Compiles the `pattern` of a JSON Schema. It should be in JavaScript's syntax, but a generator
 * copies it from a program in Python, Go, Java or Rust, whose engines take more.
 */

/** POSIX classes, as in `[[:alpha:]]` or Java's `\p{Alpha}`. */
const POSIX = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    ascii: '\\x00-\\x7f',
    blank: ' \\t',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-\\/:-@\\[-`\\{-~',
    space: '\\s',
    upper: 'A-Z',
    word: '\\w',
    xdigit: '0-9a-fA-F',
  }),
)

/** Escapes that JavaScript lacks, by their letter. */
const ESCAPES = new Map(
  Object.entries({
    A: '(?<![^])',
    z: '(?![^])',
    Z: '(?=\\n?(?![^]))',
    R: '(?:\\r\\n|[\\n\\v\\f\\r])',
    a: '\\x07',
    e: '\\x1b',
  }),
)

const ESCAPE = /\\(?:Q.*?(?:\\E|$)|[xupP]\{[^}]*\}|[pP].|U[\da-fA-F]{8}|0[0-7]{0,2}|.)/su.source
const CLASS_MEMBER = new RegExp(`${ESCAPE}|\\[:[a-z]+:\\]|.`, 'gsu')
const TOKEN = new RegExp(
  [
    ESCAPE,
    /\[\^?\]?(?:\\.|\[:[a-z]+:\]|[^\]\\])*\]/.source,
    /\(\?(?:#[^)]*\)|[a-zA-Z-]+[:)]|P=\w+\)|P<|>)/.source,
    /(?:[*+?]|\{(?:\d+,?\d*|,\d+)\})\+?/.source,
    '.',
  ].join('|'),
  'gsu',
)

const character = (code: number): string => `\\u{${code.toString(16)}}`
const literal = (text: string): string =>
  Array.from(text, (letter) => character(letter.codePointAt(0) ?? 0)).join('')

function compiled(source: string, flags = ''): RegExp | undefined {
  try {
    return new RegExp(source, `u${flags}`)
  } catch {
    return undefined
  }
}

function translateProperty(token: string, inClass: boolean): string {
  const name = token.slice(2).replace(/^\{(?:Is)?|\}$/g, '')
  const isNegated = token[1] === 'P'
  const members = POSIX.get(name.toLowerCase())
  if (members && !inClass) return `[${isNegated ? '^' : ''}${members}]`
  if (members && !isNegated) return members
  return `\\${token[1]}{${compiled(`\\p{${name}}`) ? name : `Script=${name}`}}`
}

function translateEscape(token: string, inClass: boolean): string {
  const [, letter = ''] = token
  const rest = token.slice(2)
  if (letter === 'Q') return literal(rest.replace(/\\E$/, ''))
  if (letter === 'p' || letter === 'P') return translateProperty(token, inClass)
  if (letter === 'h') return translateProperty('\\p{Blank}', inClass)
  if (letter === '0') return character(Number.parseInt(`0${rest}`, 8))
  if (/[xU]/.test(letter) && rest) return `\\u{${rest.replace(/[{}]/g, '')}}`
  return /[a-z\d]/i.test(letter) ? (ESCAPES.get(letter) ?? token) : literal(letter)
}

function translateClass(token: string): string {
  const start = token[1] === '^' ? '[^' : '['
  const members = token.slice(start.length, -1).match(CLASS_MEMBER) ?? []
  const isSet = (member = ''): boolean => /^(?:\\[dDwWsSpPh]|\[:)/.test(member)
  const translated = members.map((member, at) => {
    if (member.startsWith('\\')) return translateEscape(member, true)
    if (member.startsWith('[:')) return POSIX.get(member.slice(2, -2)) ?? member
    // Beside a set, as in `[\w-.]`, a dash makes no range.
    const isDash = member === '-' && (isSet(members[at - 1]) || isSet(members[at + 1]))
    return isDash || member === ']' ? literal(member) : member
  })
  return `${start}${translated.join('')}]`
}

/**
 * Where JavaScript has no equal, the result matches more: flags apply to the whole pattern, and
 * possessive quantifiers and atomic groups may backtrack.
 */
function translate(pattern: string): RegExp | undefined {
  const flags = new Set<string>()
  let source = ''
  let inComment = false
  for (const token of pattern.match(TOKEN) ?? []) {
    if (inComment || (flags.has('x') && /^[\s#]/.test(token))) {
      inComment = token === '#' || (inComment && !token.includes('\n'))
    } else if (token.startsWith('\\')) source += translateEscape(token, false)
    else if (/^\[./s.test(token)) source += translateClass(token)
    else if (token.startsWith('(?P=')) source += `\\k<${token.slice(4, -1)}>`
    else if (token === '(?P<') source += '(?<'
    else if (token.startsWith('(?')) {
      for (const flag of /^\(\?([a-z]*)/i.exec(token)?.[1] ?? '') flags.add(flag)
      if (!token.endsWith(')')) source += '(?:'
    } else if (/^[{}\]]$/.test(token)) source += literal(token)
    else source += token.replace(/(?<=.)\+$/, '').replace('{,', '{0,')
  }
  return compiled(source, [...flags].filter((flag) => 'ims'.includes(flag)).join(''))
}

/** The pattern as a regular expression, or undefined if it is in no syntax that is known here. */
export function compilePattern(pattern: string): RegExp | undefined {
  return compiled(pattern) ?? translate(pattern)
}
