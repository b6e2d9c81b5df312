import { readFileSync } from 'node:fs'

/** What a machine lacks, and how to supply it. */
export interface Lack {
  cause: string
  cure: string
}

export const NO_PROC: Lack = {
  cause:
    "commands have no /proc, because this container's own is masked, so `ps`, `<(...)` and /dev/stderr fail",
  cure: 'With the chart, turn on `sandbox.proc`, and `sandbox.installer` or `sandbox.userNamespace`, for this pool. With Docker, add `--security-opt systempaths=unconfined`.',
}

function readSetting(path: string): string {
  try {
    return readFileSync(path, 'latin1').trim()
  } catch {
    return ''
  }
}

/** Works out why bubblewrap failed with this message, from the kernel's settings for this process. */
export function diagnose(failure: string, read = readSetting): Lack {
  const label = read('/proc/self/attr/apparmor/current') || read('/proc/self/attr/current')
  const failedToUnshare = /(create|creating) (a )?new namespace/i.test(failure)
  const lack = (cause: string, cure: string): Lack => ({ cause: `${cause} (${failure})`, cure })
  const appArmor =
    "With the chart, set `sandbox.appArmor: true` for this pool. Elsewhere, load Drover's AppArmor profile."

  if (read('/proc/sys/user/max_user_namespaces') === '0' || /max_\*_namespaces/.test(failure))
    return lack(
      'the kernel allows no more user namespaces',
      "Set the node's sysctl user.max_user_namespaces to 16384. On Bottlerocket, use settings.kernel.sysctl.",
    )
  if (read('/proc/sys/kernel/unprivileged_userns_clone') === '0')
    return lack(
      'only root may make user namespaces',
      "Set the node's sysctl kernel.unprivileged_userns_clone to 1.",
    )
  if (/PR_SET_SECCOMP|system call filtering/.test(failure))
    return lack(
      'the kernel or the emulator cannot filter system calls',
      'Set `syscallFilter: false` on the row `sandbox`.',
    )
  if (
    /^Seccomp:\s*2/m.test(read('/proc/self/status')) &&
    (failedToUnshare || /pivot_root: Operation not permitted/.test(failure))
  )
    return lack(
      "the container's seccomp profile refuses namespaces",
      "With the chart, turn on `sandbox.enabled` and `sandbox.installer` for this pool. Elsewhere, use Drover's seccomp profile.",
    )
  if (
    label === 'unconfined' &&
    read('/proc/sys/kernel/apparmor_restrict_unprivileged_userns') === '1'
  )
    return lack('AppArmor restricts user namespaces, as on Ubuntu 24.04', appArmor)
  if (label.endsWith('(enforce)'))
    return lack(`the AppArmor profile ${label.split(' ')[0]} refuses the sandbox`, appArmor)
  const type = /^\w+:\w+:(\w+_t):/.exec(label)?.[1]
  if (type && /Permission denied/.test(failure))
    return lack(
      `SELinux refuses the sandbox to the type ${type}`,
      "Give the worker a type that may mount, such as container_engine_t, in its securityContext's seLinuxOptions.",
    )
  return lack(
    'bubblewrap cannot make a sandbox here',
    "Allow unprivileged user namespaces: in a container, with Drover's seccomp profile; on Ubuntu, with an AppArmor profile.",
  )
}
