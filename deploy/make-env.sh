#!/bin/sh
# Writes fresh secrets for docker-compose.yml to .env, or to the file given as an argument.
set -eu
file=${1:-.env}
names="DROVER_API_KEY POSTGRES_PASSWORD REDIS_PASSWORD NATS_SESSION_STORE_PASSWORD NATS_AGENT_LOOP_PASSWORD
  NATS_LLM_GATEWAY_PASSWORD NATS_TOOL_EXECUTOR_PASSWORD NATS_API_PASSWORD DROVER_CREDENTIALS_KEY OBJECTS_PASSWORD"

umask 077
touch "$file"
[ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
for name in $names; do
  # Keep an existing secret, because the database was created with it. A new one starts with a
  # letter, because NATS would read a leading digit as a number.
  grep -q "$name=" "$file" || echo "$name=p$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" >>"$file"
done
# Podman's socket refuses a seccomp profile from Compose. Only Docker's own engine lists containerd.
if ! grep -q DROVER_SECCOMP= "$file" && command -v podman >/dev/null && ! docker version 2>/dev/null | grep -q containerd; then
  echo DROVER_SECCOMP=unconfined >>"$file"
  echo "This is Podman, so workers get no seccomp profile. For Docker, remove DROVER_SECCOMP from $file."
fi
echo "$file has the secrets. Add a provider's key to it, such as DEEPSEEK_API_KEY."
