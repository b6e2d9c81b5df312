import type { ApprovalDecision } from '@drover/contracts/approvals'
import { type ReactNode, useRef } from 'react'
import { CallArguments } from '../chat/calls/call.tsx'
import { useWrite } from '../shell/api.ts'
import { useSigned } from '../shell/signed.ts'
import { Disclosure } from '../text/disclosure.tsx'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { TextField } from '../ui/fields.tsx'
import { ArgumentsEditor } from './arguments-editor.tsx'
import { Card, type ItemProps, useArmed } from './card.tsx'
import { useKeptState } from './kept-state.ts'
import { useKeys } from './keys.ts'

type Verdict = ApprovalDecision['decision']

export function ApprovalCard(props: ItemProps): ReactNode {
  const { item, chat } = props
  const { id, name = '', arguments: asked = '{}', outcome } = item
  const mayDecide = useSigned().can('approve')
  const mayAllow = mayDecide && !item.tookPart
  const mayEdit = mayAllow && !item.distinctApprover
  const [reason, setReason] = useKeptState(`reason ${id}`, '')
  const [edit, setEdit] = useKeptState<string | null>(`edit ${id}`, null)
  const field = useRef<HTMLDivElement>(null)
  const write = useWrite(
    (drover, decision: Verdict) =>
      drover.decide(id, {
        decision,
        reason: reason.trim() || undefined,
        arguments: decision === 'allow' ? (edit ?? undefined) : undefined,
      }),
    { inline: true },
  )
  const isArmed = useArmed()
  const sending = write.isPending || write.isSuccess ? write.variables : undefined
  const isOpen = isArmed && !outcome && !sending
  const changeEdit = (json: string | null): void => {
    if (write.isError) write.reset()
    setEdit(json)
  }
  const toggleEdit = (): void => changeEdit(edit === null ? asked : null)

  // On a narrow screen the list hides the card, and a key must not decide what nobody sees.
  const onKey = (action: () => void) => (event: KeyboardEvent) => {
    if (!chat && isOpen && !event.repeat && field.current?.checkVisibility()) action()
  }
  useKeys(
    chat
      ? {}
      : {
          a: mayAllow && onKey(() => write.mutate('allow')),
          d: onKey(() => write.mutate('deny')),
          e: mayEdit && onKey(toggleEdit),
          r: () => field.current?.querySelector('input')?.focus(),
        },
  )
  const hint = (key: string): ReactNode =>
    !chat && (
      <kbd className="wide-only" aria-hidden>
        {key}
      </kbd>
    )
  const decide = (decision: Verdict) => ({
    isDisabled: !isOpen && sending !== decision,
    isPending: sending === decision,
    onPress: () => write.mutate(decision),
  })

  return (
    <Card
      {...props}
      heading={`Allow ${name}?`}
      error={write.error}
      above={
        mayDecide && (
          <div ref={field} className="stack">
            {item.tookPart && (
              <Notice>You took part in this turn, so someone else must allow the call.</Notice>
            )}
            <TextField
              label="Reason"
              hideLabel
              placeholder="Reason (optional). The agent reads it after a denial."
              maxLength={4000}
              value={reason}
              onChange={setReason}
              onKeyDown={({ key, target }) =>
                (key === 'Enter' || key === 'Escape') && (target as HTMLElement).blur()
              }
            />
          </div>
        )
      }
      controls={
        mayDecide ? (
          <>
            {mayEdit && (
              <Button variant="quiet" isDisabled={!isOpen} onPress={toggleEdit}>
                {edit === null ? <>Edit {hint('E')}</> : 'Undo edit'}
              </Button>
            )}
            <Button {...decide('deny')}>Deny {hint('D')}</Button>
            {mayAllow && (
              <Button variant="primary" {...decide('allow')}>
                Allow {hint('A')}
              </Button>
            )}
          </>
        ) : (
          <span className="muted">You can read this, but not decide it.</span>
        )
      }
    >
      {item.reason && <Notice tone="warning">{item.reason}</Notice>}
      {chat !== item.session && <h3>The call</h3>}
      {edit !== null && !outcome ? (
        <ArgumentsEditor asked={asked} json={edit} onChange={changeEdit} />
      ) : (
        <CallArguments name={name} arguments={item.edit ?? asked} />
      )}
      {item.edit && (
        <Disclosure summary="Before the edit">
          <CallArguments name={name} arguments={asked} />
        </Disclosure>
      )}
    </Card>
  )
}
