# For a worker's container. Unlike a runtime's default profile, it lets bubblewrap make user
# namespaces and mount in them. For AppArmor 3, delete the lines that end in "# 4".
abi <abi/4.0>, # 4

profile drover-worker flags=(attach_disconnected,mediate_deleted) {
  userns, # 4
  mqueue, # 4
  mount,
  umount,
  pivot_root,
  # The container has no capabilities. Bubblewrap has them only in its own namespaces.
  capability,
  network,
  unix,
  file,

  signal (receive),
  signal (send) peer=drover-worker,
  ptrace (readby, tracedby),
  ptrace (read, trace) peer=drover-worker,

  deny /proc/{kcore,sysrq-trigger} rwklx,
  deny /proc/sys/{fs,kernel,vm}/** wkl,
  deny /sys/** wklx,
  deny /sys/{firmware,kernel/security}/** r,
}
