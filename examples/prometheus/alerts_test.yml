# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: only a chip that stays idle on a live host is reported
    interval: 1m
    input_series:
      - { series: 'tpu_duty_cycle_ratio{instance="a",chip="0"}', values: 0x40 }
      - { series: 'tpu_duty_cycle_ratio{instance="a",chip="1"}', values: 0.9+0x40 }
      - { series: 'tpu_duty_cycle_ratio{instance="a",chip="2"}', values: 0x20 0.9 0x19 }
      - { series: 'tpu_chip_busy{instance="a",chip="0"}', values: 1+0x40 }
      - { series: 'tpu_last_update_timestamp_seconds{instance="a"}', values: 0+60x40 }
      - { series: 'tpu_duty_cycle_ratio{instance="stale",chip="0"}', values: 0x40 }
      - { series: 'tpu_chip_busy{instance="stale",chip="0"}', values: 1+0x40 }
      - { series: 'tpu_last_update_timestamp_seconds{instance="stale"}', values: 0x40 }
    alert_rule_test:
      - { eval_time: 20m, alertname: TpuHeldButIdle }
      - eval_time: 35m
        alertname: TpuHeldButIdle
        exp_alerts:
          - exp_labels: { instance: a, chip: "0", severity: warning }
            exp_annotations:
              summary: A job on a holds a TPU chip and computes nothing on it.
              description: Run `tpu-info` there to see whose job it is.
      - eval_time: 10m
        alertname: TpuMetricsStale
        exp_alerts:
          - exp_labels: { instance: stale, severity: warning }
            exp_annotations:
              summary: The TPU metrics of stale are no longer being updated.
              description: Run `systemctl status tpu-info` there.

  - name: a host that loses a chip is reported once
    interval: 1m
    input_series:
      - { series: 'tpu_chips{instance="a"}', values: 4+0x9 3+0x10 }
      - { series: 'tpu_chips_expected{instance="a"}', values: 4+0x20 }
      - { series: 'tpu_findings{instance="a",code="chip-count-mismatch"}', values: _x10 1+0x10 }
      - { series: 'tpu_chips{instance="b"}', values: 4+0x20 }
      - { series: 'tpu_chips_expected{instance="b"}', values: 4+0x20 }
    alert_rule_test:
      - { eval_time: 9m, alertname: TpuChipMissing }
      - eval_time: 16m
        alertname: TpuChipMissing
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations:
              summary: a has lost a TPU chip.
              description: Run `tpu-info doctor` there.
