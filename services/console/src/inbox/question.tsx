import type { Answers, Question } from '@drover/contracts/questions'
import { type KeyboardEvent, type ReactNode, useId } from 'react'
import { useWrite } from '../shell/api.ts'
import { useSigned } from '../shell/signed.ts'
import { Button } from '../ui/button.tsx'
import { TextField } from '../ui/fields.tsx'
import { Card, type ItemProps, useArmed } from './card.tsx'
import { useKeptState } from './kept-state.ts'

interface Reply {
  /** The indexes of the chosen options. */
  chosen: number[]
  note: string
}

const NO_REPLY: Reply = { chosen: [], note: '' }

/** Both the choices and the note are sent, and the note is marked so that it is not read as a choice. */
function answerOf({ options = [], multi_select }: Question, reply: Reply): Answers[number] {
  const labels = options
    .filter((_, index) => reply.chosen.includes(index))
    .map(({ label }) => label)
  const note = reply.note.trim()
  if (labels.length === 0) return note || null
  const parts = note ? [...labels, `Note: ${note}`] : labels
  return multi_select ? parts : parts.join('\n')
}

interface FieldsProps {
  question: Question
  reply: Reply
  isDisabled: boolean
  onChange(reply: Reply): void
}

function Fields({ question, reply, isDisabled, onChange }: FieldsProps): ReactNode {
  const { header, options = [], multi_select: isMultiple } = question
  const { chosen } = reply
  const name = useId()
  const toggle = (index: number): void => {
    const others = isMultiple ? chosen.filter((other) => other !== index) : []
    onChange({ ...reply, chosen: chosen.includes(index) ? others : [...others, index] })
  }
  return (
    <fieldset className="inbox-question stack" disabled={isDisabled}>
      <legend>
        {header && <span className="muted small">{header}</span>}
        {question.question}
      </legend>
      {options.map(({ label, description }, index) => (
        <label key={index} className="row">
          <input
            type={isMultiple ? 'checkbox' : 'radio'}
            name={name}
            checked={chosen.includes(index)}
            onChange={() => toggle(index)}
            // A radio button reports no change when it is chosen again.
            onClick={() => !isMultiple && chosen.includes(index) && toggle(index)}
          />
          <span>
            {label} {description && <span className="muted">{description}</span>}
          </span>
        </label>
      ))}
      <TextField
        label={`In your own words: ${question.question}`}
        hideLabel
        placeholder={chosen.length > 0 ? 'Add a note' : 'In your own words'}
        value={reply.note}
        onChange={(note) => onChange({ ...reply, note })}
      />
    </fieldset>
  )
}

export function QuestionCard(props: ItemProps): ReactNode {
  const { id, questions = [], outcome } = props.item
  const mayAnswer = useSigned().can('approve', 'run')
  const [replies, setReplies] = useKeptState<Record<number, Reply>>(`answers ${id}`, {})
  const answers = questions.map((question, at) => answerOf(question, replies[at] ?? NO_REPLY))
  const given = answers.filter((answer) => answer !== null).length
  const write = useWrite((drover) => drover.answer(id, answers), { inline: true })
  const isSending = write.isPending || write.isSuccess
  const isArmed = useArmed()

  /** Enter goes on to the next question. In the last, it sends the answers if none is missing. */
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const fieldset = (event.target as HTMLElement).closest('fieldset')
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.repeat || !fieldset) return
    const next = fieldset.nextElementSibling?.querySelector('input')
    if (next) next.focus()
    else if (given === questions.length && !isSending) write.mutate()
  }

  return (
    <Card
      {...props}
      heading={
        questions.length > 1
          ? `The agent has ${questions.length} questions`
          : 'The agent has a question'
      }
      error={write.error}
      controls={
        mayAnswer ? (
          <>
            {questions.length > 1 && (
              <span className="muted">
                {given} of {questions.length} answered
              </span>
            )}
            <Button
              variant="primary"
              isDisabled={!isArmed || given === 0}
              isPending={isSending}
              onPress={() => write.mutate()}
            >
              Answer
            </Button>
          </>
        ) : (
          <span className="muted">You can read this, but not answer it.</span>
        )
      }
    >
      <div className="inbox-questions stack" onKeyDownCapture={onKeyDown}>
        {questions.map((question, at) => (
          <Fields
            key={at}
            question={question}
            reply={replies[at] ?? NO_REPLY}
            isDisabled={!mayAnswer || outcome !== undefined}
            onChange={(reply) => setReplies({ ...replies, [at]: reply })}
          />
        ))}
      </div>
    </Card>
  )
}
