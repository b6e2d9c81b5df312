import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { navigate, withParams } from '../shell/router.tsx'
import { IconButton } from '../ui/button.tsx'
import { ScrollRegion } from '../ui/scroll-region.tsx'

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
      <ScrollRegion key={title} className="scroll stack" label="Preview">
        {children}
      </ScrollRegion>
    </div>
  )
}
