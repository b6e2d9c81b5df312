# From the root of the repository:
#   docker build -f deploy/Dockerfile -t drover .
#   docker build -f deploy/Dockerfile -t drover-coding --target coding .
ARG BASE=node:24-bookworm-slim

# Only the files that say which packages to install, so that a change to a source installs none.
FROM ${BASE} AS manifests
COPY . /src
RUN find /src ! -type d ! -name package.json ! -name 'pnpm-*.yaml' ! -name setup.sh -delete \
  && find /src -empty -delete

FROM ${BASE} AS build
WORKDIR /src
COPY --from=manifests /src .
RUN root=/src && . scripts/setup.sh && need node packages
COPY . .
RUN npm pack --pack-destination /tmp && tar --extract --directory /tmp --file /tmp/drover-harness-*.tgz

# The packages that Drover needs at run time.
FROM ${BASE} AS dependencies
WORKDIR /package
COPY package.json .
RUN npm pkg delete devDependencies scripts \
  && npm install --ignore-scripts --no-package-lock --no-audit --no-fund

# What the sandbox and the built-in tools need, and the programs that any shell script expects.
FROM ${BASE} AS system
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates curl file git jq less patch procps ripgrep tini unzip xz-utils \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/drover drover \
  && install --directory --owner drover --group drover /var/lib/drover /var/lib/drover/workspaces \
  && ln -s /opt/app/lib/node_modules/drover-harness/drover /usr/local/bin/drover
ENV NODE_ENV=production \
  NODE_COMPILE_CACHE=/tmp/compiled \
  DROVER_HOME=/var/lib/drover \
  DROVER_HOST=0.0.0.0
WORKDIR /var/lib/drover
EXPOSE 3080
ENTRYPOINT ["tini", "--", "drover"]
CMD ["--help"]

# For the workers of coding agents.
FROM system AS coding
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    build-essential cmake openssh-client pkg-config python-is-python3 python3-dev python3-pip python3-venv \
    rsync sqlite3 tree wget zip zstd \
  && rm -rf /var/lib/apt/lists/*
COPY --from=dependencies /package/node_modules /opt/app/lib/node_modules/drover-harness/node_modules
COPY --from=build /tmp/package /opt/app/lib/node_modules/drover-harness
USER 10001:10001

FROM system AS base
COPY --from=dependencies /package/node_modules /opt/app/lib/node_modules/drover-harness/node_modules
COPY --from=build /tmp/package /opt/app/lib/node_modules/drover-harness
USER 10001:10001
