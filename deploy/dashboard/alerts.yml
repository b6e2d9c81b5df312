groups:
  - name: drover
    rules:
      - alert: DroverServiceNotReady
        expr: max by (service) (drover_ready) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} is ready. Its /readyz says why.
      - alert: DroverStoreMissing
        expr: absent(drover_ready{service="session-store"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No session-store is being scraped. Without one, nothing is accepted and no turn makes progress.
      # Not tool-executor, because a pool may be at zero. DroverQueueNotDraining covers it.
      - alert: DroverServiceMissing
        expr: |
          absent(drover_ready{service="api"})
          or absent(drover_ready{service="agent-loop"})
          or absent(drover_ready{service="llm-gateway"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} is being scraped.
      - alert: DroverQueueNotDraining
        expr: min_over_time((max by (queue) (drover_queue_depth))[10m:30s]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Work has waited on {{ $labels.queue }} for ten minutes. Its service or pool has too few replicas, or none.
      - alert: DroverTurnsStalled
        expr: max by (waiting_for) (drover_stalled_turns{waiting_for!~"model|tool|approval|answer"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Turns make no progress, and wait for "{{ $labels.waiting_for }}". session-store's log names the sessions.

      - alert: DroverBacklog
        expr: max(drover_sessions{state="queued"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Turns have waited for admission for half an hour. Raise the limits of the "admission" row, or find the busy tenant.
      - alert: DroverTurnsFailing
        expr: sum(rate(drover_turns_total{reason="error"}[10m])) / sum(rate(drover_turns_total[10m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of turns end with an error. session-store logs each one's code.
      # increase() misses what a process counted before its first scrape, so a new series counts whole.
      - alert: DroverProviderRefuses
        expr: |
          sum by (code) (
            drover_model_failures_total{code=~"AUTHENTICATION|QUOTA"} unless last_over_time(drover_model_failures_total[10m] offset 10m)
            or increase(drover_model_failures_total{code=~"AUTHENTICATION|QUOTA"}[10m])
          ) > 0
        labels: { severity: critical }
        annotations:
          summary: A provider answers {{ $labels.code }}. Check its key and its balance.
      - alert: DroverFirstTokenSlow
        expr: histogram_quantile(0.95, sum by (le, provider) (rate(drover_first_token_seconds_bucket[10m]))) > 30
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One request in twenty waits over 30 s for {{ $labels.provider }} to start answering.
      - alert: DroverToolOutcomesUnknown
        expr: |
          sum(
            drover_tool_calls_total{outcome="TOOL_OUTCOME_UNKNOWN"} unless last_over_time(drover_tool_calls_total[15m] offset 15m)
            or increase(drover_tool_calls_total{outcome="TOOL_OUTCOME_UNKNOWN"}[15m])
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker was lost in the middle of a tool. Look for out-of-memory kills, and for a drain that is too short.
      - alert: DroverTakeovers
        expr: sum by (from) (increase(drover_takeovers_total[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Replicas of {{ $labels.from }} keep dying or freezing while they hold work.
      - alert: DroverRelayBehind
        expr: max(drover_unrelayed_sessions) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Committed events are not reaching DROVER_EVENTS. Check JetStream's storage.
      - alert: DroverJobsFailing
        expr: max(drover_failing_jobs) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A job of session-store, such as an erasure or a reply, keeps failing.
      - alert: DroverApiErrors
        expr: sum(rate(drover_http_requests_total{status=~"5.."}[5m])) / sum(rate(drover_http_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 1% of HTTP requests fail on Drover's side.
