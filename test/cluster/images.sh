#!/usr/bin/env bash
# Builds images for the test cluster, with no registry: images.sh IMAGE...
#
#   drover:TAG            this checkout
#   drover-coding:TAG     the same, with the tools of coding agents
#   drover-plugins:TAG    examples/plugin-image, on drover-coding:TAG
#   drover-released:REF   the commit REF, by its own Dockerfile
#   keda:VERSION          KEDA's operator and metrics server, compiled with the `go` on PATH
#
# It first makes the stand-ins for the official images, if they are missing.
set -euo pipefail
. "$(dirname "$(readlink -f "$0")")/tools.sh"
install_tools
need node weed
PATH=${node%/*}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

has_image() { podman image exists "$(qualified "$1")"; }

build() {
  podman build --network host --pull=never --layers --tag "$(qualified "$image")" "$@" >"$work/log" 2>&1 ||
    { tail -n 40 "$work/log" >&2 && fail "could not build $image"; }
}

# Makes an image that holds only the files in a folder.
import() {
  tar --directory "$2" --create . | podman import --quiet "${@:3}" - "$(qualified "$1")" >/dev/null
}

build_keda() {
  source=$cache/keda-$1
  if [ ! -d "$source" ]; then
    module=github.com/kedacore/keda/v2@v$1
    go mod download "$module"
    cp -r --no-preserve=mode "$(go env GOMODCACHE)/$module" "$source"
  fi
  # Without optimisation, so that it compiles sooner.
  CGO_ENABLED=0 go build -C "$source" -mod=mod -buildvcs=false -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' \
    -o "$work/keda/" ./cmd/operator ./cmd/adapter
  mv "$work/keda/operator" "$work/keda/keda" && mv "$work/keda/adapter" "$work/keda/keda-adapter"
  import "$image" "$work/keda" --change 'USER 65532'
}

if ! cmp -s "$root/test/deploy/stand-ins.sh" "$cache/stand-ins.made"; then
  say "making stand-ins for the official images"
  "$root/test/deploy/stand-ins.sh" >/dev/null
  mkdir "$work/pause" && cp /bin/busybox "$work/pause"
  import pause "$work/pause" --change 'ENTRYPOINT ["/busybox", "sleep", "inf"]'
  cp "$root/test/deploy/stand-ins.sh" "$cache/stand-ins.made"
fi

podman image prune --force --filter until=24h >/dev/null
for image; do
  say "building $image"
  tag=${image#*:}
  case $image in
    drover:*) build --file "$root/deploy/Dockerfile" "$root" ;;
    drover-coding:*) build --file "$root/deploy/Dockerfile" --target coding "$root" ;;
    drover-plugins:*)
      "$0" "drover-coding:$tag"
      build --build-arg "DROVER=$(qualified "drover-coding:$tag")" "$root/examples/plugin-image" ;;
    drover-released:*)
      has_image "$image" && continue
      mkdir "$work/$tag" && git -C "$root" archive "$tag" | tar --extract --directory "$work/$tag"
      build --file "$work/$tag/deploy/Dockerfile" "$work/$tag" ;;
    keda:*) has_image "$image" || build_keda "$tag" ;;
    *) fail "there is no recipe for $image" ;;
  esac
done
