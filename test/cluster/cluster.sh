#!/usr/bin/env bash
# A real one-node Kubernetes cluster (kubelet, containerd, kube-proxy, CoreDNS), in a network
# namespace that has no way out. It needs root, Debian 12 and micromamba.
#
#   cluster.sh up               starts an empty cluster
#   cluster.sh load IMAGE...    copies images from images.sh's store to the node
#   cluster.sh in COMMAND...    runs kubectl, helm or a test in its network
#   cluster.sh down             stops it, and deletes all but its programs and images
#
# It enforces no NetworkPolicy and no resource limit, and has no metrics server.
set -euo pipefail
. "$(dirname "$(readlink -f "$0")")/tools.sh"
state=$cache/state
node=10.88.0.1
export KUBECONFIG=$state/kubeconfig CONTAINERD_ADDRESS=$state/containerd.sock

# The file holds a pid and its start time, since the pid alone may since have been reused.
started_at() { cut -d' ' -f22 "/proc/$1/stat" 2>/dev/null; }
is_up() { [ -f "$state/pid" ] && read -r pid start <"$state/pid" && [ "$(started_at "$pid")" = "$start" ]; }

inside() {
  is_up || fail "no cluster is running. Start one with: $0 up"
  nsenter --target "$pid" --net --mount --pid --wd="$PWD" "$@"
}

wait_for() {
  for _ in $(seq 360); do "$@" >/dev/null 2>&1 && return; sleep 0.5; done
  fail "gave up waiting for: $*. The logs are in $state/log"
}

up() {
  ! is_up || fail "a cluster is already running. Stop it with: $0 down"
  install_tools
  rm -rf "$state" && mkdir -p "$state"/{log,pki,cni,volumes/{1..40}}
  setsid unshare --net --mount --pid --fork --mount-proc "$0" init >"$state/log/init" 2>&1 </dev/null &
  wait_for pgrep -P $!
  pid=$(pgrep -P $!) && echo "$pid $(started_at "$pid")" >"$state/pid"
  wait_for inside kubectl wait --for=condition=Ready node/node --timeout=1s
  wait_for inside kubectl get serviceaccount default
  for folder in "$state"/volumes/*; do
    cat <<END
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: local-${folder##*/} }
spec:
  capacity: { storage: 50Gi }
  accessModes: [ReadWriteOnce]
  local: { path: $folder }
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node] }] }] } }
END
  done | inside kubectl create --filename - >/dev/null
  load pause
}

load() {
  for image; do
    id=$(podman image inspect --format '{{.Id}}' "$(qualified "$image")")
    # containerd also knows an image by its id, so one that it has needs only the name.
    inside ctr -n k8s.io images tag --force "sha256:$id" "$(qualified "$image")" >/dev/null 2>&1 ||
      podman save --quiet "$(qualified "$image")" | inside ctr -n k8s.io images import - >/dev/null
  done
}

down() {
  # Process 1 of the cluster's PID namespace takes the others with it, and the mounts go with them.
  if is_up; then kill -9 "$pid"; fi
  while is_up; do sleep 0.1; done
  rm -rf "$state"
}

prepare_namespaces() {
  mount --make-rshared /
  for folder in /run /var/log /var/lib/cni; do mkdir -p $folder && mount -t tmpfs tmpfs $folder; done
  # kubelet wants to set these for the whole machine, so it gets copies.
  for pair in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    [ -e "/proc/sys/${pair%=*}" ] || continue
    copy=$(mktemp -p /run) && echo "${pair#*=}" >"$copy" && mount --bind "$copy" "/proc/sys/${pair%=*}"
  done
  ip link set lo up && sysctl -qw net.ipv4.ip_forward=1
  ip link add cni0 type bridge && ip addr add $node/16 dev cni0 && ip link set cni0 up && ip route add default dev cni0
}

write_configuration() {
  openssl genrsa -out pki/accounts.key 2048
  # With this certificate the API server calls extension servers, such as KEDA's.
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=aggregator -keyout pki/aggregator.key -out pki/aggregator.crt
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >pki/tokens.csv
  kubectl config set-cluster local --server=https://$node:6443 --insecure-skip-tls-verify
  kubectl config set-credentials admin --token="$token"
  kubectl config set-context local --cluster=local --user=admin && kubectl config use-context local

  cat >cni/10-bridge.conflist <<END
{ "cniVersion": "1.0.0", "name": "pods", "plugins": [{ "type": "bridge", "bridge": "cni0", "hairpinMode": true,
  "ipam": { "type": "host-local", "subnet": "10.88.0.0/16", "gateway": "$node", "routes": [{ "dst": "0.0.0.0/0" }] } }] }
END
  cat >containerd.toml <<END
version = 2
root = "$cache/containerd"
state = "/run/containerd"
grpc.address = "$CONTAINERD_ADDRESS"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$(qualified pause)"
disable_cgroup = true
restrict_oom_score_adj = true
cni = { bin_dir = "$cache/tools/lib/cni", conf_dir = "$state/cni" }
END
  cat >kubelet.yml <<END
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
containerRuntimeEndpoint: unix://$CONTAINERD_ADDRESS
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
protectKernelDefaults: true
featureGates: { KubeletInUserNamespace: true }
evictionHard: { memory.available: 10Mi }
imageGCHighThresholdPercent: 100
clusterDNS: [$node]
clusterDomain: cluster.local
resolvConf: ""
END
  printf '.:53 {\n kubernetes cluster.local {\n  kubeconfig %s local\n }\n}\n' "$KUBECONFIG" >Corefile
}

start() { "$@" >"log/$1" 2>&1 & }

# Process 1 of the cluster's namespaces.
init() {
  cd "$state"
  prepare_namespaces
  mkdir -p kubelet /var/lib/kubelet && mount --bind kubelet /var/lib/kubelet
  write_configuration
  start containerd --config containerd.toml
  start etcd --data-dir etcd --unsafe-no-fsync
  start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=pki --advertise-address=$node \
    --token-auth-file=pki/tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/16 \
    --service-account-issuer=https://kubernetes.default.svc --service-account-key-file=pki/accounts.key \
    --service-account-signing-key-file=pki/accounts.key --kubelet-preferred-address-types=InternalIP --allow-privileged \
    --proxy-client-cert-file=pki/aggregator.crt --proxy-client-key-file=pki/aggregator.key \
    --requestheader-client-ca-file=pki/aggregator.crt --requestheader-username-headers=X-Remote-User \
    --requestheader-group-headers=X-Remote-Group --requestheader-extra-headers-prefix=X-Remote-Extra-
  wait_for kubectl get --raw /readyz
  start kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false \
    --service-account-private-key-file=pki/accounts.key --root-ca-file=pki/apiserver.crt --horizontal-pod-autoscaler-sync-period=5s
  start kube-scheduler --kubeconfig=kubeconfig --leader-elect=false
  start kube-proxy --kubeconfig=kubeconfig --hostname-override=node --conntrack-max-per-core=0 \
    --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0
  start coredns -conf Corefile
  start kubelet --config=kubelet.yml --kubeconfig=kubeconfig --cert-dir=pki --hostname-override=node --node-ip=$node
  while :; do wait || true; sleep 1; done
}

case ${1-} in
  up | down | load | init) "$@" ;;
  in) inside "${@:2}" ;;
  *) fail "usage: $0 up | load IMAGE... | in COMMAND... | down" ;;
esac
