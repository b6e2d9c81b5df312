import type { Approval, PendingQuestion } from '@drover/client'
import { parseJson } from '@drover/contracts/json'
import { type ReactNode, type SubmitEvent, useState } from 'react'
import { useAction, useSigned } from '../shell/data.tsx'
import { Code } from '../text/code.tsx'

/** Escapes characters that hide or reorder text, so the approver reads exactly what will run. */
function exact(json: string): string {
  return JSON.stringify(parseJson(json), null, 2).replace(
    /\p{Cf}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )
}

export function ApprovalForm({ approval }: { approval: Approval }): ReactNode {
  const { drover } = useSigned()
  const [reason, setReason] = useState('')
  const [settled, setSettled] = useState(false)
  const { busy, failure, act } = useAction()
  const decide = (decision: 'allow' | 'deny') => () =>
    act(() =>
      drover
        .decide(approval.id, { decision, reason: reason || undefined })
        .then(() => setSettled(true)),
    )
  return (
    <>
      {approval.reason && <p>{approval.reason}</p>}
      <Code text={exact(approval.arguments)} />
      {failure}
      <div className="row wrap">
        <input
          className="grow"
          aria-label="Reason"
          placeholder="Reason (optional)"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <button type="button" disabled={busy || settled} onClick={decide('deny')}>
          Deny
        </button>
        <button
          type="button"
          className="primary"
          disabled={busy || settled}
          onClick={decide('allow')}
        >
          Allow
        </button>
      </div>
    </>
  )
}

export function QuestionForm({ asked: { id, questions } }: { asked: PendingQuestion }): ReactNode {
  const { drover } = useSigned()
  const { busy, failure, act } = useAction()
  const named = questions.map((question, index) => ({ ...question, name: `q${index}` }))
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const answers = named.map(({ name, multi_select }) => {
      const given = form.getAll(name).map(String).filter(Boolean)
      return multi_select && given.length > 0 ? given : (given.at(-1) ?? null)
    })
    void act(() => drover.answer(id, answers))
  }
  return (
    <form className="stack" onSubmit={submit}>
      {named.map(({ name, question, options = [], multi_select }) => (
        <fieldset key={name}>
          <legend>{question}</legend>
          {options.map(({ label, description }) => (
            <label key={label}>
              <input type={multi_select ? 'checkbox' : 'radio'} name={name} value={label} /> {label}{' '}
              <span className="muted">{description}</span>
            </label>
          ))}
          <input
            name={name}
            aria-label={`In your own words: ${question}`}
            placeholder="In your own words"
          />
        </fieldset>
      ))}
      {failure}
      <div className="row">
        <span className="grow" />
        <button type="submit" className="primary" disabled={busy}>
          Answer
        </button>
      </div>
    </form>
  )
}
