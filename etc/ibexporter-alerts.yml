# Alert rules for ibexporter(8). Name this file under rule_files in prometheus.yml.
groups:
  - name: infiniband
    rules:
      - alert: InfinibandExporterDown
        expr: up{job="ibexporter"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "ibexporter on {{ $labels.instance }} does not answer"

      - alert: InfinibandSampleStale
        expr: time() - ibscope_sample_timestamp_seconds > 300
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has not sampled the fabric for 5 minutes"

      # A host's link is alerted on once, at its switch. With --local a host has no peer, and its
      # uncabled ports are listed too.
      - alert: InfinibandLinkNotActive
        expr: >
          ibscope_port_state{kind="switch"} < 4
          or (ibscope_port_state{peer=""} < 4 and max_over_time(ibscope_port_state[1d]) >= 4)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }}:{{ $labels.port }} to {{ $labels.peer }} is not Active"

      - alert: InfinibandLinkSlowedDown
        expr: ibscope_port_link_bytes_per_second < max_over_time(ibscope_port_link_bytes_per_second[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }}:{{ $labels.port }} to {{ $labels.peer }} is slower than it was"

      - alert: InfinibandErrorsRising
        expr: increase(ibscope_port_errors_total[10m]) > 10
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }}:{{ $labels.port }} to {{ $labels.peer }} counts errors"

      # A tick is taken as 8 bytes that could not be sent: this is a tenth of the link's time.
      - alert: InfinibandCongestion
        expr: 8 * rate(ibscope_port_transmit_wait_ticks_total[5m]) / ibscope_port_link_bytes_per_second > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }}:{{ $labels.port }} waits to send to {{ $labels.peer }}"

      - alert: InfinibandCounterSaturated
        expr: ibscope_port_saturated == 1
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.counter }} of {{ $labels.node }}:{{ $labels.port }} is stuck; clear it with perfquery -R"

      - alert: InfinibandPortsUnread
        expr: ibscope_fabric_unknown_ports{reason=~"no-response|no-lid|unreadable"} > 0 or ibscope_fabric_blind_spots > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} ports cannot be read; ibdoctor says why"
