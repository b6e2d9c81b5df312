packages:
  - contracts
  - libs/*
  - services/*
  - plugins
  - test
  - examples/support-app

# Each package declares what it imports, with the version `catalog:`. The root package.json repeats
# the versions that ship, because npm installs it and knows no catalogs. scripts/check-imports.ts
# checks that the two agree.
catalog:
  "@ag-ui/client": ^1.0.5
  "@ag-ui/core": ^1.0.5
  "@ai-sdk/react": ^4.0.192
  "@anthropic-ai/bedrock-sdk": ^1.4.2
  "@anthropic-ai/sdk": ^1.25.0
  "@anthropic-ai/vertex-sdk": ^1.2.3
  "@asyncapi/parser": ^3.6.6
  "@aws-sdk/client-s3": ^3.1199.0
  "@aws-sdk/credential-provider-node": ^3.973.5
  "@azure/identity": ^4.14.1
  "@deepseek-ai/cordis": 4.0.4
  "@exodus/bytes": ^1.16.0
  "@fastify/cors": ^11.4.3
  "@fastify/swagger": ^9.9.5
  "@fontsource-variable/inter": ^6.0.3
  "@modelcontextprotocol/client": ^2.6.0
  "@modelcontextprotocol/server": ^2.6.0
  "@modelcontextprotocol/server-everything": ^2026.8.31
  "@modelcontextprotocol/server-filesystem": ^2026.8.31
  "@nats-io/jetstream": ~3.4.0
  "@nats-io/transport-node": ~3.4.0
  "@openai/agents": ^0.20.0
  "@opentelemetry/api": ^1.10.0
  "@opentelemetry/exporter-trace-otlp-http": ^0.302.0
  "@opentelemetry/exporter-trace-otlp-proto": ^0.302.0
  "@opentelemetry/resources": ^3.2.0
  "@pydantic/genai-prices": 0.1.13
  "@readme/openapi-parser": ^10.0.0
  "@smithy/core": ^3.44.0
  "@tanstack/react-query": ^5.109.1
  "@tanstack/react-virtual": ^3.15.8
  "@types/pg": ^8.23.1
  "@types/react": ^19.3.4
  "@types/react-dom": ^19.3.0
  "@types/turndown": ^5.0.6
  ai: ^7.1.24
  ajv: ^8.21.0
  ajv-formats: ^3.0.1
  axe-core: ^4.14.1
  commander: ^15.1.0
  croner: ^11.2.2
  diff: ^10.0.1
  eventsource-parser: ^4.1.5
  fast-check: ^5.0.1
  fastify: ^5.12.10
  fastify-type-provider-zod: ^7.0.0
  google-auth-library: ^10.9.1
  ignore: ^7.0.19
  html-encoding-sniffer: ^7.0.0
  ioredis: ^6.2.0
  ipaddr.js: ^2.5.0
  jose: ^6.3.1
  kysely: ^0.29.10
  lru-cache: ^11.6.9
  lucide-react: ^1.98.0
  marked: ^18.4.5
  oidc-client-ts: ^3.5.0
  oidc-provider: ^9.16.1
  openai: ^7.83.0
  pdfjs-dist: ^6.5.438
  pg: ^8.23.1
  pino: ^10.4.0
  pino-pretty: ^13.2.0
  playwright-core: ^1.66.1
  prom-client: ^15.1.3
  rate-limiter-flexible: ^11.7.1
  react: ^19.3.1
  react-aria-components: ^1.23.0
  react-dom: ^19.3.1
  sharp: ^0.35.6
  standardwebhooks: ^1.4.2
  testcontainers: ^12.2.2
  turndown: ^7.2.5
  undici: ^8.14.1
  uuid: ^14.0.3
  vite: ^8.4.6
  vitest: ^5.1.2
  yaml: ^2.9.1
  zod: ^4.6.7

# No dependency's install script is needed, so none runs.
allowBuilds:
  "@scarf/scarf": false
  cpu-features: false
  protobufjs: false
  ssh2: false
