/** Commands that go on after their call has ended. The session's log is their only record. */
import { z } from 'zod'

/** A job's name in its session. */
export const JobId = z.string().regex(/^job-[1-9]\d*$/)

/** How a job ended. */
export const JobEnding = z.object({
  status: z
    .enum(['exited', 'killed', 'lost'])
    .describe('`exited` by itself, `killed` by Drover, or `lost` with its worker'),
  exitCode: z.int().optional(),
  reason: z.string().optional().describe('Why it was killed'),
  filesError: z.string().optional().describe('Why its last changes to files were not committed'),
})
export type JobEnding = z.infer<typeof JobEnding>

/** The events of background jobs. */
export const JOB_EVENTS = {
  'background-job/started': z
    .object({
      job: JobId,
      callId: z.string(),
      command: z.string().describe('The start of the command'),
      wakes: z.boolean().describe('Whether its end may start a turn'),
    })
    .describe('A `bash` call started a background job.'),
  'background-job/kill-requested': z
    .object({ job: JobId })
    .describe('The agent asked for a job to be killed.'),
  'background-job/output': z
    .object({ job: JobId, text: z.string() })
    .describe('What a job had printed and the agent had not read when it ended, after policy.'),
  'background-job/ended': JobEnding.extend({ job: JobId }).describe(
    'A job ended. Each job has exactly one, which commits with its files and its notice to the agent.',
  ),
  'background-job/read': z
    .object({ job: JobId, callId: z.string() })
    .describe("This call was given an ended job's last output."),
}
