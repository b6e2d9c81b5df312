/** The parts that forms which store something have in common. */
import { ApiError } from '@drover/client'
import type { ComponentProps, ReactNode } from 'react'
import { Button } from './button.tsx'
import { confirm } from './dialog.tsx'
import { TextField } from './fields.tsx'
import './form.css'

/** In an address, it stands for an item that is being made. No id can equal it. */
export const NEW = '~new'

const ID = /^[\w-]{1,128}$/

export const isId = (text: string): boolean => ID.test(text)

/** A field for a name that is used in addresses. */
export function IdField(props: ComponentProps<typeof TextField>): ReactNode {
  const validate = (text: string): string | null =>
    !text || isId(text) ? null : 'Use only letters, digits, "_" and "-", and at most 128 of them.'
  return <TextField autoComplete="off" spellCheck="false" validate={validate} {...props} />
}

/** A field's text without the space around it, or undefined if it is empty. */
export const textIn = (form: FormData, name: string): string | undefined =>
  `${form.get(name) ?? ''}`.trim() || undefined

/** A PUT replaces, so a form that makes something new first checks that its name is free. */
export async function refuseTaken(name: string, lookUp: Promise<unknown>): Promise<void> {
  const found = await lookUp.catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error
  })
  if (found) throw new Error(`The name "${name}" is taken. Choose another.`)
}

/** Says that a draft is kept, and offers to discard it. */
export function DraftNote({ onDiscard }: { onDiscard(): void }): ReactNode {
  const discard = async (): Promise<void> => {
    const body = 'What you have typed here will be lost.'
    if (await confirm({ title: 'Discard the draft?', body, action: 'Discard' })) onDiscard()
  }
  return (
    <>
      <span className="muted grow truncate">
        Draft kept<span className="wide-only"> in this browser</span>
      </span>
      <Button variant="quiet" onPress={discard}>
        Discard
      </Button>
    </>
  )
}
