# What the scripts in this folder share. Their programs and images are kept in $cache between runs.
# shellcheck shell=bash
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
. "$root/scripts/setup.sh"
cache=$tools/cluster
# Podman gets a store of its own, so the stand-ins never replace a real image.
export PATH=$cache/tools/bin:$cache/tools/usr/bin:$PATH \
  CONTAINERS_CONF=$cache/containers.conf CONTAINERS_STORAGE_CONF=$cache/storage.conf

fail() { say "$*" && exit 1; }

# The name that the kubelet asks for when a pod names this image.
qualified() {
  case $1 in
    *.*/*) echo "$1" ;;
    */*) echo "docker.io/$1" ;;
    *:*) echo "docker.io/library/$1" ;;
    *) echo "docker.io/library/$1:latest" ;;
  esac
}

install_tools() {
  [ "$(id -u)" = 0 ] || fail "the test cluster needs root"
  [ ! -f "$cache/tools/installed" ] || return 0
  say "installing Kubernetes into $cache, and Podman with apt-get"
  micromamba create --quiet --yes --prefix "$cache/tools" --override-channels --channel conda-forge \
    kubernetes-node kubernetes-server kubernetes-client kubernetes-helm etcd coredns cni-plugins runc
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends \
    iptables iproute2 conntrack procps openssl podman mmdebstrap busybox-static >/dev/null
  # Unpacked, since installing it would start a daemon.
  (cd "$cache/tools" && apt-get -qq -o APT::Sandbox::User=root download containerd && dpkg --extract containerd_*.deb .)
  cat >"$CONTAINERS_CONF" <<END
containers.default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
engine = { runtime = "runc", cgroup_manager = "cgroupfs", events_logger = "none" }
END
  cat >"$CONTAINERS_STORAGE_CONF" <<END
storage = { driver = "overlay", graphroot = "$cache/podman", runroot = "/run/drover-podman" }
END
  touch "$cache/tools/installed"
}
