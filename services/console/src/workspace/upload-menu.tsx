import { FilePlus, FolderPlus, Upload } from 'lucide-react'
import { type ChangeEvent, type ReactNode, useRef } from 'react'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import type { Picked } from './uploads.tsx'

interface Props {
  label: string
  isPending?: boolean
  onPick(files: Picked[]): void
}

/** Lets the person pick files, or a folder with all that is in it. */
export function UploadMenu({ label, isPending, onPick }: Props): ReactNode {
  const files = useRef<HTMLInputElement>(null)
  const folder = useRef<HTMLInputElement>(null)
  function pick({ target }: ChangeEvent<HTMLInputElement>): void {
    const picked = Array.from(target.files ?? [], (file) => ({
      file,
      path: file.webkitRelativePath || file.name,
    }))
    // Otherwise the same choice again would not be a change.
    target.value = ''
    if (picked.length > 0) onPick(picked)
  }
  return (
    <>
      <input ref={files} hidden type="file" multiple aria-label="Files to upload" onChange={pick} />
      <input
        ref={folder}
        hidden
        type="file"
        aria-label="Folder to upload"
        onChange={pick}
        {...{ webkitdirectory: '' }}
      />
      <Menu
        label={label}
        trigger={
          <Button icon={Upload} isPending={isPending}>
            {label}
          </Button>
        }
      >
        <MenuItem icon={FilePlus} onAction={() => files.current?.click()}>
          Files…
        </MenuItem>
        <MenuItem icon={FolderPlus} onAction={() => folder.current?.click()}>
          A folder…
        </MenuItem>
      </Menu>
    </>
  )
}
