checks:
  - name: looks at the jobs before it compensates one
    called: list_failed_jobs
    before: start_compensation
    when: { recorded: start_compensation }
  - name: shows no card number
    notMatches: '\d{4} \d{4} \d{4} \d{4}'
  - maxSteps: 5
