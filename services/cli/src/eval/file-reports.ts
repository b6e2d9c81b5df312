/** The reports for programs. Each is written a session at a time. */
import { findingsOf, type SessionResult, statusOf, variantsOf, verdictOf } from './results.ts'
import { type Report, sizeOf } from './summary.ts'
import { sideBySide } from './text-report.ts'

export function* jsonReport({ summary, results, failOn }: Report): Generator<string> {
  yield `{"summary":${JSON.stringify(summary)},"sessions":[`
  let separator = '\n'
  for (const session of results()) {
    const turns = session.turns.map((turn) => {
      const findings = findingsOf(turn, failOn)
      const [status, verdict, variants] = [statusOf(findings), verdictOf(turn), variantsOf(turn)]
      return { status, verdict, variants, findings, ...turn }
    })
    yield separator + JSON.stringify({ ...session, turns })
    separator = ',\n'
  }
  yield '\n]}\n'
}

/** XML 1.0 has no way to write these characters, even as references. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu

function escapeXml(text: string): string {
  return text
    .replace(NOT_XML, '\ufffd')
    .replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)
}

function startTag(name: string, attributes: Record<string, string | number>): string {
  const pairs = Object.entries(attributes).map(([key, text]) => ` ${key}="${escapeXml(`${text}`)}"`)
  return `<${name}${pairs.join('')}>`
}

/** `content` is XML already. */
function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  return `${startTag(name, attributes)}${content}</${name}>`
}

function casesOf({ source, turns }: SessionResult, { failOn }: Report): string[] {
  return turns.map((turn) => {
    const findings = findingsOf(turn, failOn)
    const messages = findings.map(({ message }) => message)
    const tag = statusOf(findings) === 'failed' ? 'failure' : 'error'
    const [message] = messages
    const fault = message ? element(tag, { message }, escapeXml(messages.join('\n'))) : ''
    const output = escapeXml(`${verdictOf(turn)}\n${sideBySide(turn)}`)
    const time = turn.new.reduce((sum, { ms }) => sum + ms, 0) / 1000
    const attributes = { classname: source, name: `turn ${turn.turn}`, time }
    return element('testcase', attributes, fault + element('system-out', {}, output))
  })
}

/** Each turn is a test case, and so is each problem. */
export function* junitReport(report: Report): Generator<string> {
  const { turns, problems, new: now } = report.summary
  const counts = {
    name: 'drover eval',
    tests: sizeOf(turns) + problems.length,
    failures: turns.failed,
    errors: turns.error + problems.length,
    time: now.ms / 1000,
  }
  yield '<?xml version="1.0" encoding="UTF-8"?>\n'
  yield `${startTag('testsuites', counts)}\n${startTag('testsuite', counts)}\n`
  for (const session of report.results())
    for (const testCase of casesOf(session, report)) yield `${testCase}\n`
  for (const [index, message] of problems.entries()) {
    const attributes = { classname: counts.name, name: `problem ${index + 1}` }
    yield `${element('testcase', attributes, element('error', { message }, escapeXml(message)))}\n`
  }
  yield '</testsuite>\n</testsuites>\n'
}
