/** Says in words what a tool call does. */
import { ExactNumber, isPlainObject } from '@drover/contracts/json'
import { duration, parsed, plural } from '../../text/format.ts'

/** A call's arguments. A model wrote them, so any may be missing or of the wrong type. */
export type Arguments = Record<string, unknown>

/** Whether the call has yet to run, is running, or has run. */
export type Tense = 'future' | 'present' | 'past'

export interface Description {
  /** The name of the tool that the call reaches. */
  tool: string
  verb: string
  /** What the call acts on, in one line. It may be empty. */
  subject: string
  /** Whether the subject is code, such as a command or a path. */
  isCode: boolean
}

interface Wording {
  /** The verb in each tense, separated by `|`. */
  verbs: string
  /** Undefined if the arguments are not what the built-in tool takes. */
  subject: string | undefined
  isCode?: boolean
}

const SUBJECT_CHARS = 200
const TENSES: readonly Tense[] = ['future', 'present', 'past']

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
const prose = (verbs: string, subject: unknown): Wording => ({ verbs, subject: text(subject) })
const code = (verbs: string, subject: unknown): Wording => ({
  ...prose(verbs, subject),
  isCode: true,
})

function memory({ action, name, query }: Arguments): Wording {
  if (action === 'write') return prose('Remember|Remembering|Remembered', name)
  if (action === 'delete') return prose('Forget|Forgetting|Forgot', name)
  if (action === 'read') return prose('Recall|Recalling|Recalled', name)
  if (action === 'search')
    return prose('Search memory for|Searching memory for|Searched memory for', query)
  return prose('List|Listing|Listed', action === 'list' ? 'memories' : undefined)
}

function plan({ todos }: Arguments): Wording {
  const verbs = 'Update the plan|Updating the plan|Updated the plan'
  if (!Array.isArray(todos)) return prose(verbs, undefined)
  const done = todos.filter((todo) => isPlainObject(todo) && todo.status === 'completed')
  return prose(verbs, `${done.length} of ${plural(todos.length, 'task')} done`)
}

const BUILT_IN: Record<string, (args: Arguments) => Wording> = {
  bash: ({ command, run_in_background }) =>
    code(
      run_in_background ? 'Start a job|Starting a job|Started a job' : 'Run|Running|Ran',
      command,
    ),
  read: ({ file_path }) => code('Read|Reading|Read', file_path),
  write: ({ file_path }) => code('Write|Writing|Wrote', file_path),
  edit: ({ file_path }) => code('Edit|Editing|Edited', file_path),
  glob: ({ pattern }) => code('Find files|Finding files|Found files', pattern),
  grep: ({ pattern }) => code('Search files for|Searching files for|Searched files for', pattern),
  web_fetch: ({ url }) => code('Fetch|Fetching|Fetched', url),
  skill: ({ name }) => prose('Load the skill|Loading the skill|Loaded the skill', name),
  subagent: ({ description }) => prose('Delegate|Delegating|Delegated', description),
  todo_write: plan,
  ask_user_question: ({ questions }) =>
    prose('Ask|Asking|Asked', Array.isArray(questions) ? questions[0]?.question : undefined),
  sleep: ({ seconds }) =>
    prose(
      'Sleep for|Sleeping for|Slept for',
      typeof seconds === 'number' && duration(1000 * seconds),
    ),
  job_output: ({ job_id, wait }) =>
    prose(wait ? 'Wait for|Waiting for|Waited for' : 'Check|Checking|Checked', job_id),
  job_kill: ({ job_id }) => prose('Stop|Stopping|Stopped', job_id),
  job_list: () => prose('List|Listing|Listed', 'jobs'),
  schedule_create: ({ message }) => prose('Schedule|Scheduling|Scheduled', message),
  schedule_list: () => prose('List|Listing|Listed', 'schedules'),
  schedule_delete: ({ id }) =>
    code('Delete the schedule|Deleting the schedule|Deleted the schedule', id),
  memory,
  read_whole: () => prose('Read|Reading|Read', 'more of a shortened text'),
  search_tools: ({ query }) => prose('Search tools|Searching tools|Searched tools', query ?? ''),
}

/** `get_order` and `getOrder` give "Get order". `mcp__shop__get_order` gives "shop: Get order". */
function wordsOf(name: string): string {
  const [, server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  const words = tool
    .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[_-]+/g, ' ')
    .trim()
    .replace(/^./, (first) => first.toUpperCase())
  return server ? `${server}: ${words}` : words || name
}

/** The first values of the arguments. A number means little without its name, so it gets that. */
function valuesOf(value: unknown, name = '', depth = 3): string[] {
  if (typeof value === 'string') return value.trim() ? [value] : []
  if (typeof value === 'number' || value instanceof ExactNumber) return [`${name} ${value}`.trim()]
  if (typeof value !== 'object' || value === null || depth === 0) return []
  return Object.entries(value)
    .slice(0, 8)
    .flatMap(([key, item]) => valuesOf(item, Array.isArray(value) ? name : key, depth - 1))
    .slice(0, 3)
}

function oneLine(subject: string): string {
  const whole = subject.trim()
  const line = (whole.slice(0, SUBJECT_CHARS).split(/\r?\n/, 1)[0] ?? '').toWellFormed()
  return line.length < whole.length ? `${line} …` : line
}

/** The tool that a call reaches, and its arguments. `call_tool` only passes a call on. */
export function targetOf(name: string, json: string): { name: string; args: unknown } {
  const args = parsed(json)
  if (name !== 'call_tool' || !isPlainObject(args) || typeof args.name !== 'string')
    return { name, args }
  const { name: target, arguments: given, ...beside } = args
  return { name: target, args: typeof given === 'string' ? parsed(given) : (given ?? beside) }
}

/** Describes a call of any tool. `json` is its arguments as the model wrote them. */
export function describeCall(tool: string, json: string, tense: Tense = 'future'): Description {
  const { name, args } = targetOf(tool, json)
  const wording =
    Object.hasOwn(BUILT_IN, name) && isPlainObject(args) ? BUILT_IN[name]?.(args) : undefined
  if (wording?.subject === undefined)
    return {
      tool: name,
      verb: wordsOf(name),
      subject: oneLine(valuesOf(args).join(', ')),
      isCode: false,
    }
  return {
    tool: name,
    verb: wording.verbs.split('|')[TENSES.indexOf(tense)] as string,
    subject: oneLine(wording.subject),
    isCode: wording.isCode ?? false,
  }
}
