- insert:
    - id: job-tools
      name: ./tools.ts
      config: { database: "${OPERATIONS_DB}" }
    - id: audit
      name: ./audit.ts
      config: { database: "${AUDIT_DB}" }
    - id: operations
      name: drover-harness/agent
      config:
        prompt: You help on-call engineers with their failed jobs. Say what you found before you compensate anything.
        tools:
          allow: [list_failed_jobs, start_compensation, read_compensation]
          ask: [start_compensation]
        approvals: { expireSeconds: 3600 }
        extendable: {}
        plugins:
          - name: ./redact.ts
