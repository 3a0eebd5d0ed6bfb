# For "promtool test rules": port 1 has every trouble, and port 2 has none.
rule_files: [../../etc/ibexporter-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="ibexporter"}', values: 0x30}
      - {series: ibscope_sample_timestamp_seconds, values: 60x30}
      - {series: ibscope_fabric_blind_spots, values: 0x30}
      - {series: 'ibscope_fabric_unknown_ports{reason="no-response"}', values: 2x30}
      - {series: 'ibscope_fabric_unknown_ports{reason="reset"}', values: 2x30}
      - {series: 'ibscope_port_state{kind="switch",port="1"}', values: 4 1x29}
      - {series: 'ibscope_port_state{kind="host",peer="leaf",port="1"}', values: 4 1x29}
      - {series: 'ibscope_port_state{kind="host",port="2"}', values: 1x30}
      - {series: 'ibscope_port_state{kind="switch",port="2"}', values: 4x30}
      - {series: 'ibscope_port_link_bytes_per_second{port="1"}', values: 4000 1000x29}
      - {series: 'ibscope_port_link_bytes_per_second{port="2"}', values: 4000x30}
      - {series: 'ibscope_port_errors_total{port="1"}', values: 0+5x30}
      - {series: 'ibscope_port_errors_total{port="2"}', values: 500x30}
      - {series: 'ibscope_port_transmit_wait_ticks_total{port="1"}', values: 0+1500x30}
      - {series: 'ibscope_port_transmit_wait_ticks_total{port="2"}', values: 0+1500x30}
      - {series: 'ibscope_port_saturated{port="1"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, port) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="InfinibandExporterDown"}', value: 1}
          - {labels: '{alertname="InfinibandSampleStale"}', value: 1}
          - {labels: '{alertname="InfinibandPortsUnread"}', value: 1}
          - {labels: '{alertname="InfinibandLinkNotActive",port="1"}', value: 1}
          - {labels: '{alertname="InfinibandLinkSlowedDown",port="1"}', value: 1}
          - {labels: '{alertname="InfinibandErrorsRising",port="1"}', value: 1}
          - {labels: '{alertname="InfinibandCongestion",port="1"}', value: 1}
          - {labels: '{alertname="InfinibandCounterSaturated",port="1"}', value: 1}
