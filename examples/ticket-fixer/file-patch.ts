import {
  type Context,
  defineTool,
  type ToolInvocation,
  type WorkspaceRef,
  z,
} from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools', 'workspaceAccess', 'sandbox', 'subprocess', 'credentials']
export const Config = z.strictObject({ forge: z.url() })

export function apply(
  { tools, workspaceAccess, sandbox, subprocess, credentials }: Context,
  { forge }: z.infer<typeof Config>,
): void {
  /** The model can write the repository's config, which can name programs. So even git runs in the sandbox. */
  async function diff(workspace: WorkspaceRef, { signal }: ToolInvocation): Promise<string> {
    const git = { argv: ['git', 'diff', '--no-ext-diff', 'origin/main'], cwd: '.', env: {} }
    const { command, release } = await sandbox.confine(git, {
      workspace,
      mode: 'read-only',
      network: [],
    })
    const output: Uint8Array[] = []
    const { code } = await subprocess
      .run(command, { signal, onOutput: (chunk) => output.push(chunk) })
      .finally(release)
    if (code !== 0) throw new Error(`git diff failed: ${Buffer.concat(output)}`)
    return Buffer.concat(output).toString()
  }

  tools.register(
    defineTool({
      name: 'file_patch',
      description:
        "File the changes to the repository's tracked files for review. Returns the patch's number.",
      input: z.object({ title: z.string() }),
      output: z.object({ number: z.int() }),
      optIn: true,
      // The forge files one patch for a key, so a call that a crash cut short can simply run again.
      idempotent: true,
      async execute({ title }, call) {
        const patch = await workspaceAccess.read(call, (workspace) => diff(workspace, call))
        if (!patch) throw new Error('Nothing has been changed.')
        const response = await fetch(`${forge}/patches`, {
          method: 'POST',
          signal: call.signal,
          headers: {
            authorization: `Basic ${btoa(`drover:${await credentials.get('FORGE_TOKEN', call.tenant)}`)}`,
            'idempotency-key': call.idempotencyKey,
          },
          // Whose patch it is comes from the request, through the log. The model has no say in it.
          body: JSON.stringify({
            title,
            patch,
            principal: call.principal,
            ticket: call.metadata.ticket,
          }),
        })
        if (!response.ok) throw new Error(`The forge answered ${response.status}.`)
        return (await response.json()) as { number: number }
      },
    }),
  )
}
