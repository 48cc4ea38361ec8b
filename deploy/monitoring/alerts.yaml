# Prometheus alerting rules. Every replica reports the shared database's figures, hence max().
groups:
  - name: calve
    rules:
      - alert: CalveDown
        expr: absent(calve_paused)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of calve is reporting.
          runbook: docs/runbook.md#calvedown
      - alert: CalveAlarmAfterCutover
        expr: max(calve_alarms) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} converted tables have late or missing files, a damaged entry or an unfinished rollback."
          description: The dashboard lists each finding with its remedy.
          runbook: docs/runbook.md#calvealarmaftercutover
      - alert: CalvePaused
        expr: max(calve_paused) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: calve is paused, and starts no work.
          description: The dashboard says who paused it and why. Run calve resume.
          runbook: docs/runbook.md#calvepaused
      - alert: CalvePolicyInvalid
        expr: max(calve_policy_invalid) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The policy file is invalid. The last good one is in force until a restart.
          runbook: docs/runbook.md#calvepolicyinvalid
      - alert: CalveTablesFailed
        expr: max(calve_tables{phase="failed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} tables have failed after every retry."
          runbook: docs/runbook.md#calvetablesfailed
      - alert: CalveEventsLagging
        expr: sum(calve_events_lag) > 100000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} events are waiting in Kafka."
          runbook: docs/runbook.md#calveeventslagging
      - alert: CalveDeadLetters
        expr: sum(increase(calve_events_total{outcome="unreadable"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Events could not be understood. The dead letters' calve.reason header says why.
          runbook: docs/runbook.md#calvedeadletters
      - alert: CalveStatusesStuck
        expr: max(min_over_time(calve_outbox_size[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Status records have been waiting for Kafka for ten minutes.
          runbook: docs/runbook.md#calvestatusesstuck
      - alert: CalveNoticesStuck
        expr: max(min_over_time(calve_notices_undelivered[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Notices to owners have been failing for half an hour.
          runbook: docs/runbook.md#calvenoticesstuck
      - alert: CalveQueueOld
        expr: max(calve_queue_age_seconds{queue="jobs"}) > 6 * 3600 and max(calve_paused) == 0
        labels: {severity: warning}
        annotations:
          summary: A job has waited for over six hours. Raise calve.jobs.max, or add a replica.
          runbook: docs/runbook.md#calvequeueold
      - alert: CalveSweepStale
        expr: time() - max(calve_sweep_timestamp_seconds) > 3 * 3600
        labels: {severity: warning}
        annotations:
          summary: No sweep has finished for three hours. The catalog may be unreachable.
          runbook: docs/runbook.md#calvesweepstale
