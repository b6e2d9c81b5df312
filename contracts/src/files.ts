import { z } from 'zod'
import { IdParams } from './http.ts'

/** One entry of a folder in a workspace. */
export const FileEntry = z.object({
  path: z.string().describe("Relative to the workspace's root"),
  type: z.enum(['file', 'directory', 'symlink', 'other']),
  size: z.int().describe('In bytes. It is 0 for anything but a file'),
})
export type FileEntry = z.infer<typeof FileEntry>

/** The path parameters of the routes that download and upload a file. */
export const FileParams = IdParams.extend({
  '*': z.string().describe("The file's path in the workspace"),
})

/** The query of `GET /v1/sessions/:id/files`. */
export const FileQuery = z.object({
  path: z.string().default('.').describe('The folder to list'),
  after: z.string().optional().describe('The `next` of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(1000),
})

/** One page of a folder's entries. */
export const FilePage = z.object({ items: z.array(FileEntry), next: z.string().nullable() })
