# Alerts on what `tpu-info --format prometheus` writes. See docs/monitoring.md.
groups:
  - name: tpu
    rules:
      # One alert for each chip, or one for the host where rows have no chip label.
      - alert: TpuHeldButIdle
        expr: |
          max by (instance, chip) (tpu_duty_cycle_ratio) < 0.01
          and on (instance) tpu_chip_busy == 1
          and on (instance) time() - tpu_last_update_timestamp_seconds < 120
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A job on {{ $labels.instance }} holds a TPU chip and computes nothing on it.
          description: Run `tpu-info` there to see whose job it is.

      - alert: TpuChipMissing
        expr: |
          count by (instance) (
            tpu_chips < tpu_chips_expected
            or tpu_chips == 0
            or tpu_findings{code=~"chip-count-mismatch|driver-unbound|device-nodes-missing"}
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has lost a TPU chip."
          description: Run `tpu-info doctor` there.

      - alert: TpuMetricsStale
        expr: time() - tpu_last_update_timestamp_seconds > 120
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The TPU metrics of {{ $labels.instance }} are no longer being updated.
          description: Run `systemctl status tpu-info` there.
