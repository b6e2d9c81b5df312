# From the root of the repository: docker build -f deploy/Dockerfile -t drover .
ARG BASE=node:24-bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN npm pack --pack-destination /tmp \
  && npm install --global --prefix /opt/app --ignore-scripts --no-audit --no-fund /tmp/drover-harness-*.tgz

FROM ${BASE}
# Programs for the sandbox and the built-in tools. If your agents' commands need more, extend this
# image.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git ripgrep tini \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/drover drover \
  && install --directory --owner drover --group drover /var/lib/drover /var/lib/drover/workspaces \
  && ln -s /opt/app/lib/node_modules/drover-harness/drover /usr/local/bin/drover
COPY --from=build /opt/app/lib /opt/app/lib
ENV NODE_ENV=production \
  NODE_COMPILE_CACHE=/tmp/compiled \
  DROVER_HOME=/var/lib/drover \
  DROVER_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/drover
EXPOSE 3080
ENTRYPOINT ["tini", "--", "drover"]
CMD ["--help"]
