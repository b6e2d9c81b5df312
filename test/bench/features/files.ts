import { equal, ok } from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { play } from '../../fixture/model.ts'
import type { Operation } from './operation.ts'
import type { Tenant } from './tenant.ts'

const FILES = '/v1/sessions/files/files'

/** Makes the session `files`, with `count` small files in its folder `data`. */
function fill({ api }: Tenant, count: number) {
  const command = `mkdir data && cd data && seq ${count} | split -l 1 -a 4`
  return api.run(play(['bash', { command, description: 'fill' }]), { session: 'files' })
}

const download = async ({ api }: Tenant, path: string) =>
  (await api.fetch('GET', `${FILES}/${path}`)).bytes()

function upload(t: Tenant, path: string, kilobytes: number) {
  const bytes = randomBytes(1024 * kilobytes)
  return {
    http: () => t.api.ok('PUT', `${FILES}/${path}`, bytes),
    sdk: () => t.sdk.session('files').writeFile(path, bytes),
    check: async () => ok(bytes.equals(await download(t, path))),
  }
}

export default [
  {
    name: 'Upload a file',
    sizes: [50, 20_000],
    unit: 'KB',
    seed: (t) => fill(t, 1),
    prepare: (t, size) => upload(t, 'report', size),
  },
  {
    name: 'Download a file',
    sizes: [50, 20_000],
    unit: 'KB',
    seed: (t, size) => fill(t, 1).then(upload(t, 'report', size).http),
    prepare: (t, size) => ({
      http: () => download(t, 'report'),
      sdk: async () => (await t.sdk.session('files').readFile('report')).bytes(),
      check: (bytes) => equal(bytes.length, 1024 * size),
    }),
  },
  {
    name: 'Upload 1 KB into a folder',
    sizes: [20, 20_000],
    unit: 'files',
    seed: fill,
    prepare: (t, _, id) => upload(t, `data/${id}`, 1),
  },
  {
    name: 'List a folder',
    sizes: [20, 20_000],
    unit: 'files',
    seed: fill,
    prepare: (t, size) => ({
      http: () => t.all(`${FILES}?path=data`),
      sdk: () => t.sdk.session('files').listFiles('data'),
      check: (items) => equal(items.length, size),
    }),
  },
] satisfies Operation[]
