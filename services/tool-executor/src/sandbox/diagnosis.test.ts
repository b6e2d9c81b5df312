import { expect, test } from 'vitest'
import { diagnose } from './diagnosis.ts'

const NO_NAMESPACE = 'bwrap: No permissions to create a new namespace'
const NO_MOUNT = 'bwrap: Failed to make / slave: Permission denied'
const LABEL = '/proc/self/attr/current'
const RESTRICTED = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'

test.each([
  [NO_NAMESPACE, { '/proc/sys/user/max_user_namespaces': '0' }, /Bottlerocket/],
  [NO_NAMESPACE, { '/proc/sys/kernel/unprivileged_userns_clone': '0' }, /userns_clone to 1/],
  [NO_NAMESPACE, { [LABEL]: 'docker-default (enforce)' }, /seccomp profile refuses/],
  [NO_MOUNT, { [LABEL]: 'docker-default (enforce)' }, /docker-default refuses.*appArmor/],
  ['bwrap: setting up uid map', { [LABEL]: 'unconfined', [RESTRICTED]: '1' }, /Ubuntu 24.04/],
  [NO_MOUNT, { [LABEL]: 'system_u:system_r:container_t:s0' }, /SELinux.* container_t /],
  ['bwrap: prctl(PR_SET_SECCOMP) reported EINVAL', {}, /syscallFilter: false/],
  ['bwrap: something new', { [LABEL]: 'unconfined' }, /cannot make a sandbox.*something new/],
])('in a container, "%s" with %j is explained', (failure, settings, explanation) => {
  const files: Record<string, string> = { '/proc/self/status': 'Seccomp:\t2', ...settings }
  const { cause, cure } = diagnose(failure, (path) => files[path] ?? '')
  expect(`${cause}. ${cure}`).toMatch(explanation)
})
