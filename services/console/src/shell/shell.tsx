import { CloudOff, Compass, Lock } from 'lucide-react'
import { Component, type ReactNode, useEffect } from 'react'
import { Dialog } from 'react-aria-components/Dialog'
import { Modal, ModalOverlay } from 'react-aria-components/Modal'
import { OpenDialog } from '../ui/dialog.tsx'
import { drawerOpen, Page } from '../ui/page.tsx'
import { Empty, Failed, useOnline } from '../ui/states.tsx'
import { useStore } from '../ui/store.ts'
import { Toasts } from '../ui/toast.tsx'
import { useLiveUpdates } from './live.ts'
import { navigate, usePath } from './router.tsx'
import { Sidebar } from './sidebar.tsx'
import { useSigned } from './signed.ts'
import { VIEWS } from './views.ts'

addEventListener('popstate', () => drawerOpen.set(false))

/** Keeps the navigation working when a view throws. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error) {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return this.props.children
    return (
      <Page title="Something went wrong">
        <Failed error={error} onRetry={() => location.reload()} />
      </Page>
    )
  }
}

function CurrentView(): ReactNode {
  const person = useSigned()
  const [name = '', ...path] = usePath()
  const view = VIEWS.find((view) => view.name === name)
  const offered = view?.offered?.(person) ?? true
  useEffect(() => {
    if (name === '' && !offered) navigate('/inbox', { replace: true })
  }, [name, offered])
  if (!view)
    return (
      <Page title="Not found">
        <Empty icon={Compass} title="There is no such page" />
      </Page>
    )
  if (!offered)
    return (
      <Page title={view.label}>
        <Empty icon={Lock} title="You do not have access to this page">
          An admin can give you the permission.
        </Empty>
      </Page>
    )
  return (
    <Boundary key={`${name}/${path[0]}`}>
      <view.Page path={path} />
    </Boundary>
  )
}

export function Shell(): ReactNode {
  useLiveUpdates()
  const online = useOnline()
  return (
    <div className="shell">
      <aside className="wide-only" aria-label="Sidebar">
        <a className="button skip" href="#main">
          Skip to the page
        </a>
        <Sidebar />
      </aside>
      <ModalOverlay
        className="backdrop"
        isDismissable
        isOpen={useStore(drawerOpen)}
        onOpenChange={(open) => drawerOpen.set(open)}
      >
        <Modal className="drawer">
          <Dialog aria-label="Menu">
            <Sidebar />
          </Dialog>
        </Modal>
      </ModalOverlay>
      <main id="main" tabIndex={-1}>
        <CurrentView />
      </main>
      <div role="status" className="offline">
        {!online && (
          <p className="row" data-tone="warning">
            <CloudOff /> Drover cannot be reached. Reconnecting…
          </p>
        )}
      </div>
      <OpenDialog />
      <Toasts />
    </div>
  )
}
