# Installs what Drover needs. Source it with $root set, then call `need WHAT...`, which also sets
# $node to Node's path. It uses programs that are already installed, and puts the rest in $tools.
# Delete that folder to undo it.

if [ "$(id -u)" = 0 ]; then
  # Not under /root, since PostgreSQL runs as another user.
  tools=${DROVER_TOOLS:-/opt/drover}
else
  tools=${DROVER_TOOLS:-${XDG_CACHE_HOME:-${HOME:-$root}/.cache}/drover}
fi
PATH=$PATH:$tools/bin:$tools/conda/bin:/usr/sbin
export PATH NODE_COMPILE_CACHE="${NODE_COMPILE_CACHE:-$tools/compiled}"

say() { echo "drover: $*" >&2; }
has() { command -v "$1" >/dev/null; }
in_checkout() { [ -f "$root/pnpm-workspace.yaml" ]; }

# `need venv-NAME` makes the Python environment $tools/venv-NAME, with the packages in this file.
requirements_of() { echo "$root/test/${1#venv-}/requirements.txt"; }

present() {
  case $1 in
    node)
      for node in "$(command -v node)" "$tools/node/bin/node"; do
        node_version=$("$node" --version 2>/dev/null)
        case $node_version in v2[4-9].* | v[3-9][0-9].*) return ;; esac
      done
      false ;;
    packages) ! in_checkout || cmp -s "$root/pnpm-lock.yaml" "$root/node_modules/.installed" ;;
    console)
      [ -f "$root/services/console/index.html" ] || return 0
      (cd "$root" && [ -f services/console/dist/index.html ] && [ -z "$(find services/console contracts libs/client libs/session \
        \( -name node_modules -o -name dist \) -prune -o -type f -newer services/console/dist/index.html -print)" ]) ;;
    postgres) has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 ;;
    venv-*) cmp -s "$(requirements_of "$1")" "$tools/$1/installed" ;;
    python3) python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ;;
    bwrap) has bwrap || [ "$(uname)" != Linux ] ;;
    *) has "$1" ;;
  esac
}

package_of() {
  case $1:$2 in
    node:conda) echo nodejs=24 ;;
    node:brew) echo node@24 ;;
    postgres:brew) echo postgresql@17 ;;
    postgres:*) echo postgresql ;;
    redis-server:brew) echo redis ;;
    bwrap:*) echo bubblewrap ;;
    rg:*) echo ripgrep ;;
    ps:conda) echo procps-ng ;;
    ps:*) echo procps ;;
    python3:apt) echo python3-venv ;;
    python3:*) echo python ;;
    llama-server:conda) echo 'llama.cpp=*=cpu*' ;;
    llama-server:brew) echo llama.cpp ;;
    helm:conda) echo kubernetes-helm ;;
    weed:conda | weed:brew) echo seaweedfs ;;
    promtool:*) echo prometheus ;;
    tinyproxy:apt) echo tinyproxy-bin ;;
    node:apt | llama-server:apt | helm:apt | weed:apt | promtool:conda | nats-server:conda | chromium*:conda) return 1 ;;
    *) echo "$1" ;;
  esac
}

# Installing a server's package would start and enable a system daemon. Unpacking it does neither,
# and does not need root.
apt_unpack() {
  say "unpacking Debian's $2 into $tools"
  apt="apt-get -qq -o Debug::NoLocking=1 -o APT::Sandbox::User=$(id -un) -o Dir::State::Lists=./lists -o Dir::Cache=./cache"
  mkdir -p "$tools/apt/lists/partial" "$tools/apt/cache/archives/partial" && cd "$tools/apt" || return
  [ -n "$(find . -maxdepth 1 -name updated -mmin -60)" ] || { $apt update && touch updated; }
  $apt install --yes --reinstall --download-only --no-install-recommends "$2" || return
  for deb in cache/archives/*.deb; do dpkg-deb --extract "$deb" . && rm "$deb" || return; done
  libraries=$(printf '%s:' "$PWD"/usr/lib/*-linux-* "$PWD"/lib/*-linux-*)
  for program in "$PWD"/bin/"$1" "$PWD"/usr/*bin/"$1" "$PWD"/usr/lib/postgresql/*/bin/*; do
    [ -x "$program" ] || continue
    link=$tools/bin/${program##*/}
    case $program in
      */bwrap | */rg | */nats-server) ln -sf "$program" "$link" ;;
      *) printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' "${libraries%:}" "$program" >"$link" && chmod +x "$link" ;;
    esac
  done
}

with_apt() {
  has apt-get && package=$(package_of "$1" apt) || return
  case $1:$(id -u) in
    bwrap:0 | python3:0 | rg:0 | git:0 | chromium*:0 | ps:0 | openssl:0 | curl:0 | zstd:0) as_root= ;;
    git:* | python3:* | chromium*:* | openssl:*)
      has sudo && [ -t 2 ] && printf 'drover: run "sudo apt-get install %s"? [y/N] ' "$package" >&2 || return
      read -r answer </dev/tty && case $answer in [yY]*) as_root=sudo ;; *) false ;; esac || return ;;
    *) apt_unpack "$1" "$package"; return ;;
  esac
  say "installing $package with apt-get"
  $as_root apt-get -qq update
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends "$package" >/dev/null
}

with_brew() {
  has brew && package=$(package_of "$1" brew) || return
  say "installing $package with Homebrew"
  brew install "$package" || return
  case $1 in
    node) ln -sfn "$(brew --prefix "$package")" "$tools/node" ;;
    postgres) ln -sf "$(brew --prefix "$package")"/bin/* "$tools/bin" ;;
  esac
}

with_conda() {
  conda=$(command -v micromamba || command -v mamba || command -v conda) && package=$(package_of "$1" conda) || return
  [ "$1" = node ] && prefix=$tools/node || prefix=$tools/conda
  [ -d "$prefix/conda-meta" ] && verb=install || verb=create
  say "installing $package from conda-forge into $prefix"
  "$conda" "$verb" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package"
}

get() {
  case $1 in
    packages)
      say "installing npm packages with pnpm"
      case $(pnpm --version 2>/dev/null) in 12.*) pnpm=pnpm ;; *) pnpm="npx --yes --loglevel=error pnpm@12" ;; esac
      cd "$root" && CI=true $pnpm install --frozen-lockfile --ignore-scripts --loglevel=error && cp pnpm-lock.yaml node_modules/.installed ;;
    venv-*)
      say "installing Python packages into $tools/$1"
      python3 -m venv --clear "$tools/$1" &&
        "$tools/$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$(requirements_of "$1")" &&
        cp "$(requirements_of "$1")" "$tools/$1/installed" ;;
    console) say "building the console" && cd "$root/services/console" && "$root/node_modules/.bin/vite" build --logLevel error ;;
    *) mkdir -p "$tools/bin" && { with_apt "$1" || with_brew "$1" || with_conda "$1"; } ;;
  esac
}

advise() {
  case $1 in
    node) echo "install Node 24 from https://nodejs.org, or with: nvm install 24" ;;
    packages | console | venv-*) echo "fix the error above" ;;
    *)
      has apt-get && package=$(package_of "$1" apt) && echo "run: sudo apt-get install $package" ||
        echo "run: brew install $(package_of "$1" brew), or install $1 with your system's package manager" ;;
  esac
}

need() {
  for what; do
    present "$what" && continue
    # Several commands may start at once, so one installs while the others wait. The installer must
    # not use the command's stdin or stdout.
    (
      has flock && flock 9
      [ "$what" = node ] || PATH=${node%/*}:$PATH
      umask 022
      present "$what" || get "$what" 9<&-
    ) 9<"$root/scripts/setup.sh" </dev/null >&2 || true
    present "$what" || { say "cannot set up $what: $(advise "$what"). Then try again."; return 1; }
  done
}
