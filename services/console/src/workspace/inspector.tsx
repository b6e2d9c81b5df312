import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { navigate, withParams } from '../shell/router.tsx'
import { IconButton } from '../ui/button.tsx'

interface Props {
  title: string
  actions?: ReactNode
  children: ReactNode
}

/** The pane beside the list. On a narrow screen it takes the list's place while a file is chosen. */
export function Inspector({ title, actions, children }: Props): ReactNode {
  return (
    <div className="workspace-inspector">
      <div className="workspace-bar row">
        <IconButton
          className="narrow-only"
          icon={ArrowLeft}
          label="Back to the list"
          onPress={() => navigate(withParams({ file: undefined }))}
        />
        <h2 className="grow truncate" title={title}>
          {title}
        </h2>
        {actions}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <section key={title} className="scroll stack" aria-label="Preview" tabIndex={0}>
        {children}
      </section>
    </div>
  )
}
