import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { z } from 'zod'

export const Config = z.strictObject({
  toolchains: z
    .array(
      z
        .string()
        .refine(
          (path) => isAbsolute(path) && existsSync(path),
          'must be the absolute path of something that exists',
        ),
    )
    .default([])
    .describe('Extra paths that commands may read. The bin folder of each is added to PATH'),
  env: z
    .record(z.string(), z.string())
    .default({})
    .describe('Extra environment variables for commands. The model can read them'),
  fileMegabytes: z
    .int()
    .positive()
    .default(4096)
    .describe('The largest file that a command may write'),
  tempMegabytes: z
    .int()
    .positive()
    .optional()
    .describe(
      "The size of a command's in-memory /tmp. Defaults to an eighth of the worker's memory, up to 1 GB",
    ),
  threads: z
    .int()
    .positive()
    .default(4096)
    .describe('How many threads one command may have at once'),
  syscallFilter: z
    .boolean()
    .default(true)
    .describe(
      'Refuse the system calls that builds do not need. Turn it off for commands that make sandboxes or containers of their own',
    ),
  required: z
    .boolean()
    .default(true)
    .describe(
      'Report the worker as not ready if one of its agents needs the sandbox and the sandbox does not work',
    ),
})
export type Config = z.infer<typeof Config>
