import { useMutation } from '@tanstack/react-query'
import { Fragment, type ReactNode } from 'react'
import { Dialog as AriaDialog, Heading } from 'react-aria-components/Dialog'
import { Modal, ModalOverlay } from 'react-aria-components/Modal'
import { Button } from './button.tsx'
import { Failure } from './states.tsx'
import { Store, useStore } from './store.ts'

interface DialogProps {
  title: string
  wide?: boolean
  role?: 'alertdialog'
  onClose(): void
  children: ReactNode
}

/** It is open while it is rendered. A click beside it does not close it, so no input is lost. */
export function Dialog({ title, wide, role, onClose, children }: DialogProps): ReactNode {
  return (
    <ModalOverlay isOpen onOpenChange={onClose} className="backdrop">
      <Modal className={wide ? 'modal wide' : 'modal'}>
        <AriaDialog className="dialog stack" role={role}>
          <Heading slot="title">{title}</Heading>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  )
}

interface FormDialogProps extends DialogProps {
  /** The label of the button that submits. */
  action: string
  danger?: boolean
  onSubmit(form: FormData): Promise<unknown>
}

/** A dialog that closes once `onSubmit` has succeeded. After a failure it stays, with the error. */
export function FormDialog({
  action,
  danger,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const submit = useMutation({ mutationFn: onSubmit })
  return (
    <Dialog {...dialog} role={danger ? 'alertdialog' : undefined}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          if (!submit.isPending)
            submit.mutate(new FormData(event.currentTarget), { onSuccess: dialog.onClose })
        }}
      >
        {children}
        {submit.error && <Failure error={submit.error} />}
        <div className="actions">
          <Button onPress={dialog.onClose} autoFocus={danger}>
            Cancel
          </Button>
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            isPending={submit.isPending}
          >
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

const shown = new Store<ReactNode>(null)

/** Shows a dialog that outlives the row or the menu that opened it. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  shown.set(<Fragment key={performance.now()}>{render(() => shown.set(null))}</Fragment>)
}

interface Question {
  title: string
  /** What will be lost. */
  body: ReactNode
  /** The verb on the button, such as "Delete". */
  action: string
  /** Runs once confirmed, while the dialog is still open to show a failure. */
  run?(): Promise<unknown>
}

/** Asks before something is destroyed. Resolves with whether it was confirmed and `run` succeeded. */
export function confirm({ title, body, action, run }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    let done = false
    const onSubmit = async (): Promise<void> => {
      await run?.()
      done = true
    }
    openDialog((close) => {
      const onClose = (): void => {
        close()
        resolve(done)
      }
      return (
        <FormDialog danger {...{ title, action, onSubmit, onClose }}>
          <div className="muted">{body}</div>
        </FormDialog>
      )
    })
  })
}

export function OpenDialog(): ReactNode {
  return useStore(shown)
}
