import assert from 'node:assert/strict'
import { bash } from '../caller.ts'
import { type Release, WORKING } from '../release.ts'

const BUILD = `set -e
echo 'int main() { return 42; }' > answer.c && make -s answer && { ./answer || echo "exit $?"; }
python -m venv .venv && .venv/bin/python -c 'import pip; print("python", 6 * 7)'
git init -q && git add answer.c && git commit -qm answer && git log --format=%s`

/** Gives the workers the example's image. The other services' image lacks its plugin and package. */
export async function plugins(release: Release): Promise<void> {
  await release.ensure(WORKING)
  const { caller } = release
  const pick = { versions: ['1.9.0', '1.10.0', '2.0.0'], range: '^1' }
  assert.equal(await caller.run('plugins', ['newest_version', pick]), '1.10.0')
  assert.equal(await caller.run('plugins', ['major', { version: '3.1.4' }]), '3')
  assert.match(await caller.run('plugins', bash(BUILD)), /^exit 42\npython 42\nanswer$/m)
  console.log("  plugins import their packages, and the coding image's tools work")
}
