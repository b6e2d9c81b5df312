import { DatabaseSync } from 'node:sqlite'
import { type Context, defineTool, ToolError, type ToolInvocation, z } from 'drover-harness/plugin'
import { LearningResult, studentOf } from './learning.ts'

export const service = 'tool-executor'
export const inject = ['tools', 'sessions']
export const Config = z.strictObject({ database: z.string() })

function student({ session }: ToolInvocation): string {
  const name = studentOf(session)
  if (!name)
    throw new ToolError('DENIED', 'This session has no student: start it with metadata.student.')
  return name
}

/** Exercises and grades are the school's facts, and stay in its database. The log gets only what the lesson needs. */
export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const { tools, sessions } = ctx
  const db = new DatabaseSync(config.database, { timeout: 5000 })
  ctx.effect(() => () => db.close())
  db.exec(`
    create table if not exists exercises (id integer primary key, topic, question, solution);
    create table if not exists grades (key primary key, student, exercise, answer, correct);
    insert or ignore into exercises values (1, 'fractions', 'What is 1/2 + 1/3?', '5/6'), (2, 'powers', 'What is 2^10?', '1024')`)
  sessions.define('learning/result', LearningResult)

  const unsolved = db.prepare(
    'select id, question from exercises where id not in (select exercise from grades where student = ? and correct) order by id',
  )
  tools.register(
    defineTool({
      name: 'next_exercise',
      description: 'Get the first exercise that the student has not solved.',
      input: z.object({}),
      optIn: true,
      idempotent: true,
      execute: (_, call) => unsolved.get(student(call)) ?? 'All are solved.',
    }),
  )

  tools.register(
    defineTool({
      name: 'grade_answer',
      description: "Grade and record the student's answer.",
      input: z.object({ exercise: z.int(), answer: z.string() }),
      output: LearningResult,
      optIn: true,
      // Both writes carry the call's key, so a second run after a crash between them completes the pair and doubles neither.
      idempotent: true,
      async execute({ exercise, answer }, call) {
        const row = db.prepare('select topic, solution from exercises where id = ?').get(exercise)
        if (!row) throw new ToolError('NOT_FOUND', `There is no exercise ${exercise}.`)
        const result = { topic: String(row.topic), correct: row.solution === answer.trim() }
        const grade = [call.idempotencyKey, student(call), exercise, answer, Number(result.correct)]
        db.prepare('insert or ignore into grades values (?, ?, ?, ?, ?)').run(...grade)
        await sessions.append(call.session, 'learning/result', result, call.idempotencyKey)
        return result
      },
    }),
  )
}
