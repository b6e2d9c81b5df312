/** Paths in a workspace. They are relative to its root, which is the empty path. */

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const pathIn = (folder: string, name: string): string =>
  folder ? `${folder}/${name}` : name
