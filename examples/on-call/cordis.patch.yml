- insert:
    - id: service-tools
      name: ./tools.ts
      config: { file: "${SERVICE_FILE}" }
    - id: on-call
      name: drover-harness/agent
      config:
        prompt: >-
          You are on call for the checkout service. Search your memory for earlier incidents, and check the service.
          If over 5% of requests fail, sleep for ten minutes and check again. If they still fail, roll back.
          After an incident, write a note on what happened and what helped.
        tools:
          allow: [check_service, roll_back, sleep, memory]
          ask: [roll_back]
        approvals: { expireSeconds: 3600 }
        memory: { scope: agent }
    - id: alerts
      name: drover-harness/trigger
      config:
        agent: on-call
        secret: "${ALERT_SECRET}"
        prompt: Alertmanager sent an alert. Look into it.
    - id: rounds
      name: drover-harness/schedule
      config:
        cron: "*/15 * * * *"
        run: { agent: on-call, content: Do your routine check. }
