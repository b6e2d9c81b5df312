# deploy/make-env.sh && docker compose up --build --wait --scale tool-executor=3
name: drover

x-drover: &drover
  image: ${DROVER_IMAGE:-drover}
  build: { context: ., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  volumes: [./deploy/compose:/etc/drover:ro]
  stop_grace_period: 30s
  depends_on:
    nats: { condition: service_healthy }
  healthcheck:
    test: [CMD, curl, -sS, --fail-with-body, --noproxy, "*", "http://127.0.0.1:3080/readyz"]
    interval: 2s
    start_period: 60s

x-environment: &environment
  DROVER_MODEL: ${DROVER_MODEL:-}
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
  HTTPS_PROXY: ${HTTPS_PROXY:-}
  HTTP_PROXY: ${HTTP_PROXY:-}
  NO_PROXY: objects,${NO_PROXY:-}

x-objects-keys: &objects-keys
  AWS_ACCESS_KEY_ID: drover
  AWS_SECRET_ACCESS_KEY: ${OBJECTS_PASSWORD:?run deploy/make-env.sh}

x-objects: &objects
  <<: *objects-keys
  DROVER_OBJECTS_URL: s3://drover
  AWS_ENDPOINT_URL_S3: http://objects:8333

services:
  api:
    <<: *drover
    command: serve api --patch /etc/drover/drover.patch.yml --patch /etc/drover/api.patch.yml
    environment:
      <<: [*environment, *objects]
      DROVER_NATS_URL: nats://api:${NATS_API_PASSWORD:?run deploy/make-env.sh}@nats:4222
      DROVER_REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env.sh}@redis:6379
      DROVER_API_KEY: ${DROVER_API_KEY:?run deploy/make-env.sh}
    ports: ["${DROVER_HOST:-127.0.0.1}:${DROVER_PORT:-3080}:3080"]
    # Format 1 kept the workspaces in this volume. api copies them to the object store.
    volumes: [./deploy/compose:/etc/drover:ro, workspaces:/var/lib/drover/workspaces]
    networks: [default, limits, files]

  session-store:
    <<: *drover
    command: serve session-store --patch /etc/drover/drover.patch.yml
    environment:
      <<: *environment
      DROVER_NATS_URL: nats://session-store:${NATS_SESSION_STORE_PASSWORD:?run deploy/make-env.sh}@nats:4222
      DROVER_DATABASE_URL: postgres://drover:${POSTGRES_PASSWORD:?run deploy/make-env.sh}@postgres:5432/drover
      DROVER_CREDENTIALS_KEY: ${DROVER_CREDENTIALS_KEY:-}
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_healthy }
    networks: [default, database]

  agent-loop:
    <<: *drover
    command: serve agent-loop --patch /etc/drover/drover.patch.yml
    environment:
      <<: *environment
      DROVER_NATS_URL: nats://agent-loop:${NATS_AGENT_LOOP_PASSWORD:?run deploy/make-env.sh}@nats:4222

  llm-gateway:
    <<: *drover
    command: serve llm-gateway --patch /etc/drover/drover.patch.yml
    environment:
      <<: *environment
      DROVER_NATS_URL: nats://llm-gateway:${NATS_LLM_GATEWAY_PASSWORD:?run deploy/make-env.sh}@nats:4222
      DROVER_REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env.sh}@redis:6379
      DEEPSEEK_API_KEY: ${DEEPSEEK_API_KEY:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    networks: [default, limits]

  tool-executor:
    <<: *drover
    command: serve tool-executor --patch /etc/drover/drover.patch.yml
    environment:
      <<: [*environment, *objects]
      DROVER_NATS_URL: nats://tool-executor:${NATS_TOOL_EXECUTOR_PASSWORD:?run deploy/make-env.sh}@nats:4222
      DROVER_DRAIN_SECONDS: 1230
    stop_grace_period: 1245s
    # The sandbox makes namespaces and mounts a /proc in them, which Docker's defaults forbid.
    security_opt:
      - no-new-privileges
      - seccomp=${DROVER_SECCOMP:-deploy/helm/drover/files/sandbox/seccomp.json}
      - apparmor=${DROVER_APPARMOR:-unconfined}
      - systempaths=unconfined
    # Each worker has an anonymous volume for its cache.
    volumes: [./deploy/compose:/etc/drover:ro, /var/lib/drover]
    networks: [default, files]

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: nats-server --config /etc/drover/nats-server.conf --store_dir /data --http_port 8222
    environment:
      NATS_SESSION_STORE_PASSWORD: ${NATS_SESSION_STORE_PASSWORD:?run deploy/make-env.sh}
      NATS_AGENT_LOOP_PASSWORD: ${NATS_AGENT_LOOP_PASSWORD:?run deploy/make-env.sh}
      NATS_LLM_GATEWAY_PASSWORD: ${NATS_LLM_GATEWAY_PASSWORD:?run deploy/make-env.sh}
      NATS_TOOL_EXECUTOR_PASSWORD: ${NATS_TOOL_EXECUTOR_PASSWORD:?run deploy/make-env.sh}
      NATS_API_PASSWORD: ${NATS_API_PASSWORD:?run deploy/make-env.sh}
    volumes: [./deploy/helm/drover/files:/etc/drover:ro, nats:/data]
    healthcheck:
      { test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"], interval: 2s, start_period: 60s }

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: drover
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env.sh}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [database]
    healthcheck:
      { test: [CMD, pg_isready, -h, 127.0.0.1, -U, drover], interval: 2s, start_period: 60s }

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run deploy/make-env.sh}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run deploy/make-env.sh}
    networks: [limits]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s, start_period: 60s }

  objects:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 gateway checks keys, so the other parts listen on loopback. The first write makes the bucket.
    entrypoint: >-
      weed server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0 -s3.iam=false
      -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=0 -volume.preStopSeconds=0
    environment: *objects-keys
    stop_grace_period: 30s
    volumes: [objects:/data]
    networks: [files]
    healthcheck:
      { test: [CMD, wget, -qO-, "http://127.0.0.1:8333/status"], interval: 2s, start_period: 60s }

networks:
  database: { internal: true }
  files: { internal: true }
  limits: { internal: true }

volumes:
  nats:
  objects:
  postgres:
  workspaces:
