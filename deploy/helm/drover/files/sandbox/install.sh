# Prepares a node for workers. It runs as root in the node's PID namespace, whenever the node starts.
# PROFILE names both profiles. SECCOMP holds one, and APPARMOR the other if the pool uses it.
set -eu
node=/proc/1/root
on_node() { nsenter --target 1 --mount -- "$@"; }
fail() { echo "$*" >&2; exit 1; }

# Distributions keep kubelet's folder in different places. This pod has a volume that is mounted in it.
kubelet=$(sed -n "s|^[^/]*/[^ ]* \(/.*\)/pods/$POD_UID/volumes/.*|\1|p" /proc/1/mountinfo | head -n 1)
[ -n "$kubelet" ] || fail "Cannot find kubelet's folder. Install the profiles by hand: see docs/sandbox.md."
profiles=$node$kubelet/seccomp
mkdir -p "$profiles"
printf '%s' "$SECCOMP" >"$profiles/.$POD_UID"
mv "$profiles/.$POD_UID" "$profiles/$PROFILE.json"
echo "installed $kubelet/seccomp/$PROFILE.json"

if [ -n "${APPARMOR:-}" ]; then
  grep -qs Y $node/sys/module/apparmor/parameters/enabled ||
    fail "This node has no AppArmor. Set workers.sandbox.appArmor to false."
  [ -e $node/etc/apparmor.d/abi/4.0 ] || APPARMOR=$(printf '%s\n' "$APPARMOR" | sed '/# 4$/d')
  printf '%s\n' "$APPARMOR" | on_node apparmor_parser --replace --skip-cache
  echo "loaded the AppArmor profile $PROFILE"
fi

# The kernel gives a sandbox a /proc only if its container has one that is not masked. This one is
# of a PID namespace that has ended, so it lists no process. Workers wait until its path exists, so
# it gets that path last.
if [ -n "${EMPTY_PROC:-}" ] && [ ! -e "$node$EMPTY_PROC" ]; then
  folder=${EMPTY_PROC%/*}
  mkdir -p "$node$folder.$POD_UID/proc"
  unshare --pid --fork nsenter --target 1 --mount -- mount -t proc -o nosuid,nodev,noexec proc "$folder.$POD_UID/proc"
  # Another pool's installer may have been quicker.
  mv -T "$node$folder.$POD_UID" "$node$folder" || [ -e "$node$EMPTY_PROC" ]
  echo "mounted $EMPTY_PROC"
fi
