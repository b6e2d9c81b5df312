#!/bin/sh
# For a machine with no image registry: makes Podman images from Debian's packages and this machine's Node, under the names
# that the Dockerfile, the chart, the compose file and the tests' containers use. Run it as root, with SeaweedFS's `weed` on PATH.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$(dirname "$(dirname "$(readlink -f "$(command -v node)")")")

debian() {
  packages=$1
  shift
  mmdebstrap --quiet --variant=apt --include="$packages" --dpkgopt='path-exclude=/usr/share/doc/*' "$@" bookworm -
}

# This machine's certificates go in too, in case it reaches the package registries through a mirror.
debian ca-certificates \
  --customize-hook='mkdir "$1/usr/local/node"' \
  --customize-hook="cp -a '$prefix/bin' '$prefix/lib' \"\$1/usr/local/node/\"" \
  --customize-hook='for name in node npm npx; do ln -s "../node/bin/$name" "$1/usr/local/bin"; done' \
  --customize-hook='cp /etc/ssl/certs/ca-certificates.crt "$1/etc/mirror.crt"' |
  podman import --quiet --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' --change 'ENV NODE_EXTRA_CA_CERTS=/etc/mirror.crt' \
    - docker.io/library/node:24-bookworm-slim

# What the official images' entry points do that Drover relies on.
cat >"$work/entry" <<'END'
#!/bin/sh
set -eu
case $1 in
  redis-server) exec "$@" --protected-mode no ;;
  server) exec weed "$@" ;;
  postgres) ;;
  *) exec "$@" ;;
esac
if [ "$(id -u)" = 0 ]; then
  install -d -o postgres -m 700 "$PGDATA"
  exec setpriv --reuid postgres --regid postgres --clear-groups "$0" "$@"
fi
if [ ! -f "$PGDATA/PG_VERSION" ]; then
  echo "${POSTGRES_PASSWORD:-unused}" >/tmp/password
  initdb --username "$POSTGRES_USER" --pwfile /tmp/password --encoding UTF8 --no-sync
  echo "host all all all ${POSTGRES_HOST_AUTH_METHOD:-scram-sha-256}" >>"$PGDATA/pg_hba.conf"
  echo "create database $POSTGRES_USER" | postgres --single postgres
fi
exec postgres -h '*' -k /tmp
END
chmod 755 "$work/entry"

# As in the official image, the user `postgres` is 999.
debian nats-server,postgresql,redis-server,wget --customize-hook="copy-in $work/entry /" \
  --customize-hook="copy-in $(readlink -f "$(command -v weed)") /usr/bin" \
  --essential-hook='echo postgres:x:999:999::/var/lib/postgresql:/bin/sh >>"$1/etc/passwd"; echo postgres:x:999: >>"$1/etc/group"' |
  podman import --quiet --change 'ENV PATH=/usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin' --change 'ENV PGDATA=/var/lib/postgresql/data' \
    --change 'ENTRYPOINT ["/entry"]' --change 'CMD ["postgres"]' --change 'STOPSIGNAL SIGINT' \
    - docker.io/library/postgres:17-bookworm
podman tag docker.io/library/postgres:17-bookworm docker.io/library/nats:2.11-alpine docker.io/library/redis:7-bookworm \
  docker.io/chrislusf/seaweedfs:4.18
