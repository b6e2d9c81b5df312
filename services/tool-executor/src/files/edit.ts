import { hash } from 'node:crypto'
import { hasCode } from '@drover/contracts/errors'
import type { Presentation } from '@drover/contracts/tools'
import {
  type Context,
  defineTool,
  type FileVersion,
  ToolError,
  type ToolInvocation,
  type WorkspaceRef,
} from '@drover/plugin'
import { patchOf } from '@drover/workspace/patch'
import { readWhole } from '@drover/workspace/read-whole'
import { z } from 'zod'
import { Paths } from './lookalikes.ts'
import { FilePath, MAX_EDIT_BYTES } from './read.ts'
import { type Seen, SeenFiles, versioner } from './seen.ts'
import { applyEdit, applyWrite } from './text.ts'

/** A longer diff is left out of the result's presentation. The turn's diff still has it. */
const MAX_PATCH_LENGTH = 48_000

interface Changed {
  text: string
  seen: Seen
  presentation: Presentation
}

interface Current {
  bytes: Buffer
  sha256: string
}

function stale(path: string): ToolError {
  return new ToolError(
    'FILE_CHANGED',
    `${path} has changed since you read it, so it was left alone. Read it again first.`,
  )
}

function versionOf(bytes: Buffer): FileVersion {
  return { mode: '100644', size: bytes.length, read: async () => bytes }
}

export const inject = ['tools', 'workspaceAccess', 'fs', 'store']

/**
 * Registers `write` and `edit`. They refuse to change a file unless the model has read its current
 * content.
 */
export function apply({ tools, workspaceAccess: access, fs, store }: Context): void {
  const seenFiles = new SeenFiles(store)
  const versionFor = versioner(store)

  async function current(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    path: string,
  ): Promise<Current> {
    const file = await fs.open(workspace, path)
    const bytes = await readWhole(file, MAX_EDIT_BYTES)
    if (!bytes)
      throw new ToolError(
        'TOO_LARGE',
        `${path} is larger than ${MAX_EDIT_BYTES} bytes. Change it with bash.`,
      )
    const version = await seenFiles.versionOf(call.session, file.path)
    if (!version)
      throw new ToolError(
        'FILE_NOT_READ',
        `${path} exists, and you have not read it. Read it first.`,
      )
    const sha256 = hash('sha256', bytes)
    if (version !== (await versionFor(sha256))) throw stale(path)
    return { bytes, sha256 }
  }

  async function replace(
    { signal }: ToolInvocation,
    workspace: WorkspaceRef,
    { given, before, bytes }: { given: string; before: Current | undefined; bytes: Buffer },
    text: string,
  ): Promise<Changed> {
    const { path } = await fs
      .write(workspace, given, bytes, { expect: before?.sha256 ?? null, signal })
      .catch((error: unknown) => {
        throw hasCode(error, 'CONFLICT') ? stale(given) : error
      })
    const patch = await patchOf({
      path,
      before: before && versionOf(before.bytes),
      after: versionOf(bytes),
    })
    return {
      text,
      seen: { file: path, version: await versionFor(hash('sha256', bytes)) },
      presentation:
        patch.length > MAX_PATCH_LENGTH
          ? { kind: 'text', title: path }
          : { kind: 'diff', path, patch },
    }
  }

  const change = (
    call: ToolInvocation,
    task: (workspace: WorkspaceRef) => Promise<Changed>,
  ): Promise<Changed> => access.change(call, task, ({ seen }) => [seen.file])

  const traits = {
    usesWorkspace: true,
    changesOnlyFiles: () => true,
    render: ({ text }: Changed) => text,
    present: ({ presentation }: Changed) => presentation,
    facts: ({ seen }: Changed) => seen,
    hasPublicFacts: true,
  }

  tools.register(
    defineTool({
      name: 'write',
      description:
        'Create a file, with any missing folders, or replace one that you have read. A replaced file keeps its encoding and line endings. To change part of a file, use edit.',
      input: z.object({ file_path: FilePath, content: z.string() }),
      execute: ({ file_path, content }, call) =>
        change(call, async (workspace) => {
          const given = await new Paths(fs, workspace).resolve(file_path)
          const before = await current(call, workspace, given).catch((error: unknown) => {
            if (!hasCode(error, 'FILE_NOT_FOUND')) throw error
            return undefined
          })
          const { bytes, isConverted } = applyWrite(before?.bytes ?? Buffer.alloc(0), content)
          const note = isConverted
            ? ' It is now UTF-8: its old encoding lacks some characters.'
            : ''
          const text = `${before ? 'Replaced' : 'Created'} ${given} (${bytes.length} bytes).${note}`
          return replace(call, workspace, { given, before, bytes }, text)
        }),
      ...traits,
    }),
  )

  tools.register(
    defineTool({
      name: 'edit',
      description:
        "Replace exact text in a file that you have read. old_string must be in the file once, unless replace_all is set. The file's encoding and line endings are kept.",
      input: z.object({
        file_path: FilePath,
        old_string: z.string().min(1, 'must not be empty. To create a file, use write'),
        new_string: z.string(),
        replace_all: z.boolean().nullish(),
      }),
      execute: ({ file_path, ...edit }, call) =>
        change(call, async (workspace) => {
          const { given, before } = await new Paths(fs, workspace).at(file_path, async (path) => ({
            given: path,
            before: await current(call, workspace, path),
          }))
          const { bytes, count } = applyEdit(before.bytes, edit, MAX_EDIT_BYTES)
          return replace(
            call,
            workspace,
            { given, before, bytes },
            `Edited ${given}${count > 1 ? ` in ${count} places` : ''}.`,
          )
        }),
      ...traits,
    }),
  )
}
