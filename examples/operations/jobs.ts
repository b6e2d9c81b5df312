import { DatabaseSync } from 'node:sqlite'

export interface Job {
  id: number
  name: string
  error: string
}

export interface Compensation {
  id: number
  job: number
  state: string
}

/** Whose jobs a query is about. */
export interface Owner {
  tenant: string
  principal: string
}

/** The team's own database. It knows nothing of Drover. */
export class Jobs implements Disposable {
  readonly #db: DatabaseSync

  constructor(file: string) {
    this.#db = new DatabaseSync(file, { timeout: 5000 })
    this.#db.exec(`
      create table if not exists jobs (id integer primary key, tenant text, owner text, name text, error text);
      create table if not exists compensations (id integer primary key, job integer, key text unique, state text default 'queued')`)
  }

  fail({ tenant, principal }: Owner, name: string, error: string): void {
    this.#db
      .prepare('insert into jobs (tenant, owner, name, error) values (?, ?, ?, ?)')
      .run(tenant, principal, name, error)
  }

  failed({ tenant, principal }: Owner): Job[] {
    const query = this.#db.prepare(
      'select id, name, error from jobs where tenant = ? and owner = ? order by id',
    )
    return query.all(tenant, principal) as unknown as Job[]
  }

  /** A second request with the same key gets the first one's compensation. Undefined if the job is not the owner's. */
  compensate({ tenant, principal }: Owner, job: number, key: string): Compensation | undefined {
    const query = this.#db.prepare(`
      insert into compensations (job, key) select id, ? from jobs where id = ? and tenant = ? and owner = ?
      on conflict (key) do update set key = key returning id, job, state`)
    return query.get(key, job, tenant, principal) as Compensation | undefined
  }

  compensation({ tenant, principal }: Owner, id: number): Compensation | undefined {
    const query = this.#db.prepare(
      'select c.id, job, state from compensations c join jobs j on j.id = job where c.id = ? and tenant = ? and owner = ?',
    )
    return query.get(id, tenant, principal) as Compensation | undefined
  }

  [Symbol.dispose](): void {
    this.#db.close()
  }
}
