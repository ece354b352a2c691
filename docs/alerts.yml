# Prometheus alert rules for Warren. runbook.md has an entry for each. They expect the scrape job to be named "warren".
groups:
  - name: warren
    rules:
      - alert: WarrenDown
        expr: up{job="warren"} == 0 or absent(up{job="warren"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: 'Warren {{ $labels.instance }} cannot be scraped'}

      - alert: WarrenBrokerDown
        expr: warren_broker_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: '{{ $labels.instance }} cannot use the broker'}

      - alert: WarrenDatabaseDown
        expr: warren_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: '{{ $labels.instance }} cannot write to the database'}

      - alert: WarrenQueueWaiting
        expr: max by (queue) (warren_queue_waiting) == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: 'Queue {{ $labels.queue }} cannot run'}

      - alert: WarrenQueuePaused
        expr: max by (queue) (warren_queue_paused) == 1
        for: 1h
        labels: {severity: warning}
        annotations: {summary: 'Queue {{ $labels.queue }} has been paused for an hour'}

      - alert: WarrenBacklog
        expr: max by (queue) (warren_queue_oldest_age_seconds) > 600 and max by (queue) (warren_queue_paused + warren_queue_waiting) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'Messages wait up to {{ $value | humanizeDuration }} in {{ $labels.queue }}'}

      - alert: WarrenFailing
        expr: >-
          sum by (queue) (rate(warren_messages_total{outcome=~"retried|dead"}[5m]))
          / sum by (queue) (rate(warren_messages_total{outcome=~"processed|retried|dead"}[5m])) > 0.25
        for: 10m
        labels: {severity: critical}
        annotations: {summary: '{{ $value | humanizePercentage }} of attempts fail in {{ $labels.queue }}'}

      - alert: WarrenDeadLetters
        expr: max(warren_dead_letters) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: '{{ $value }} dead letters wait for a person'}

      - alert: WarrenKeysBlocked
        expr: max by (queue) (warren_queue_parked) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: '{{ $value }} messages wait behind a failed one in {{ $labels.queue }}'}

      - alert: WarrenOutboxLag
        expr: max(warren_outbox_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'The relay is {{ $value | humanizeDuration }} behind'}

      - alert: WarrenUnsendable
        expr: max(warren_outbox_unsendable) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: '{{ $value }} stored messages cannot be sent'}

      - alert: WarrenPublishesRefused
        expr: sum by (result) (rate(warren_publishes_total{result=~"queue-full|not-sent|unconfirmed|unroutable|no-exchange"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'Publishes end as {{ $labels.result }}'}

      - alert: WarrenUnreadable
        expr: max(warren_unreadable) > 0
        labels: {severity: warning}
        annotations: {summary: '{{ $value }} messages cannot be decoded'}
