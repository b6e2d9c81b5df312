#!/bin/sh
# For a machine with no image registry: makes Podman images from Debian's packages and this machine's Node, under the names
# that the Dockerfile, the compose file and the tests' containers use. Run it as root.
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
  --customize-hook="cp -a '$prefix/bin' '$prefix/lib' \"\$1/usr/local/\"" \
  --customize-hook='cp /etc/ssl/certs/ca-certificates.crt "$1/etc/mirror.crt"' |
  podman import --quiet --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' --change 'ENV NODE_EXTRA_CA_CERTS=/etc/mirror.crt' \
    - node:24-bookworm-slim

# What the official images' entry points do that Drover relies on.
cat >"$work/entry" <<'END'
#!/bin/sh
set -eu
case $1 in
  redis-server) exec "$@" --protected-mode no ;;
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

debian nats-server,postgresql,redis-server,wget --customize-hook="copy-in $work/entry /" |
  podman import --quiet --change 'ENV PATH=/usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin' --change 'ENV PGDATA=/var/lib/postgresql/data' \
    --change 'ENTRYPOINT ["/entry"]' --change 'CMD ["postgres"]' - postgres:17-bookworm
podman tag postgres:17-bookworm nats:2.11-alpine redis:7-bookworm
