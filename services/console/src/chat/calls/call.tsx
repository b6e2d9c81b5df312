/** The parts of a tool call, as every view shows them. */
import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { EventData } from '@drover/contracts/events'
import { isPlainObject } from '@drover/contracts/json'
import type { CallEntry } from '@drover/session/transcript'
import {
  BookOpen,
  Bot,
  Brain,
  CalendarClock,
  FilePen,
  FilePlus,
  FileText,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  Moon,
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { Code } from '../../text/code.tsx'
import { Images } from '../../text/content.tsx'
import { Diff, TextDiff } from '../../text/diff.tsx'
import { parsed } from '../../text/format.ts'
import { Markdown } from '../../text/markdown.tsx'
import { Exact, languageOf } from '../../text/spans.tsx'
import { TextTable } from '../../text/table.tsx'
import { Value } from '../../text/value.tsx'
import { type Arguments, describeCall, type Tense, targetOf } from './describe.ts'
import { numberedLines, plainTerminal } from './output.ts'
import './calls.css'

interface CallProps {
  name: string
  /** As JSON. */
  arguments: string
}

const ICONS: readonly [RegExp, LucideIcon][] = [
  [/^(bash|job_(output|kill|list))$/, SquareTerminal],
  [/^read(_whole)?$/, FileText],
  [/^write$/, FilePlus],
  [/^edit$/, FilePen],
  [/^(glob|grep|search_tools)$/, Search],
  [/^web_fetch$/, Globe],
  [/^skill$/, BookOpen],
  [/^subagent$/, Bot],
  [/^todo_write$/, ListChecks],
  [/^ask_user_question$/, MessageCircleQuestionMark],
  [/^sleep$/, Moon],
  [/^schedule_(create|list|delete)$/, CalendarClock],
  [/^memory$/, Brain],
]

const TENSES: Partial<Record<CallEntry['status'], Tense>> = { running: 'present', done: 'past' }

/** The tools whose output is written in Markdown. */
const MARKDOWN_TOOLS = ['subagent', 'web_fetch', 'skill']

/** One line that says what a call does, such as "Ran npm test". */
export const CallTitle = memo(function CallTitle(
  call: CallProps & { status?: CallEntry['status'] },
): ReactNode {
  const tense = call.status && TENSES[call.status]
  const { tool, verb, subject, isCode } = describeCall(call.name, call.arguments, tense)
  const Icon = ICONS.find(([names]) => names.test(tool))?.[1] ?? Wrench
  return (
    <span className="call-title" title={tool}>
      <Icon />
      <span className="call-verb">{verb}</span>{' '}
      <span className="call-subject" data-code={isCode || undefined}>
        <Exact text={subject} />
      </span>
    </span>
  )
})

/** Draws the arguments that have a form of their own, and returns the others. */
function splitArguments(name: string, args: Arguments): [drawn: ReactNode, rest: Arguments] {
  const without = (...keys: string[]): Arguments =>
    Object.fromEntries(Object.entries(args).filter(([key]) => !keys.includes(key)))
  const { command, content, old_string: before, new_string: after } = args
  const path = typeof args.file_path === 'string' ? args.file_path : ''
  if (name === 'bash' && typeof command === 'string')
    return [<Code key={name} text={command} language="bash" full exact />, without('command')]
  if (name === 'write' && typeof content === 'string' && content)
    return [
      <Code key={name} text={content} language={languageOf(path)} firstLine={1} full exact />,
      without('content'),
    ]
  if (name === 'edit' && typeof before === 'string' && typeof after === 'string')
    return [
      <TextDiff key={name} before={before} after={after} name={path} />,
      without('old_string', 'new_string'),
    ]
  return [null, args]
}

/**
 * Every argument of a call, exactly, with nothing scrolled out of sight. `brief` leaves out those
 * that are null, and the one that is the call's title.
 */
export const CallArguments = memo(function CallArguments(
  call: CallProps & { brief?: boolean },
): ReactNode {
  const { name, args } = targetOf(call.name, call.arguments)
  if (!isPlainObject(args)) return <Code text={call.arguments} full exact />
  const [drawn, rest] = splitArguments(name, args)
  const subject = call.brief && describeCall(call.name, call.arguments).subject
  const fields = Object.entries(rest).filter(
    ([, value]) => !call.brief || (value !== null && value !== subject),
  )
  if (fields.length === 0 && !drawn) return call.brief ? null : <p>No arguments.</p>
  return (
    <div className="call-part">
      {fields.length > 0 && <Value value={Object.fromEntries(fields)} />}
      {drawn}
    </div>
  )
})

function OutputText({ call, result }: { call: CallProps; result: EventData<'tool/result'> }) {
  const { name, args } = targetOf(call.name, call.arguments)
  const { presentation } = result
  const text = textOf(result.content)
  if (presentation?.kind === 'diff') return <Diff patch={presentation.patch} />
  if (presentation?.kind === 'table') return <TextTable {...presentation} />
  if (!text) return null
  if (presentation?.kind === 'terminal' || name === 'bash' || name === 'job_output')
    return <Code look="terminal" text={plainTerminal(text)} />
  if (result.isError) return <p className="call-error">{text}</p>
  if (MARKDOWN_TOOLS.includes(name)) return <Markdown text={text} />

  const page = name === 'read' && isPlainObject(args) && numberedLines(text)
  if (page)
    return (
      <>
        <Code text={page.text} firstLine={page.first} language={languageOf(`${args.file_path}`)} />
        {page.note && <p className="muted">{page.note}</p>}
      </>
    )
  const value = /^\s*[[{]/.test(text) ? parsed(text) : text
  return typeof value === 'string' ? <Code text={text} /> : <Value value={value} />
}

/** What a call gave back. Its images are shown if `session` is given. */
export const CallOutput = memo(function CallOutput({
  result,
  session,
  ...call
}: CallProps & { result: EventData<'tool/result'>; session?: SessionHandle }): ReactNode {
  return (
    <div className="call-part">
      <OutputText call={call} result={result} />
      {session && <Images session={session} content={result.content} />}
    </div>
  )
})
