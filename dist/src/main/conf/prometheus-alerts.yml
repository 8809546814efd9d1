# Alerts for Landfall's topologies, over the metrics of Flink's Prometheus reporter.
# The label job_name is the topology's name. Only spouts have the metric "pending".
groups:
  - name: landfall
    rules:
      - alert: LandfallStall
        # Trees are pending and none is acked, or an untracked spout is held back and emits nothing.
        expr: |
          (
            sum by (job_name, component) (
              increase(flink_taskmanager_job_task_operator_component_task_acked[3m])
              and flink_taskmanager_job_task_operator_component_task_pending
            ) == 0
            and sum by (job_name, component) (
              max_over_time(flink_taskmanager_job_task_operator_component_task_pending[1m])
            ) > 0
            or
            sum by (job_name, component) (
              increase(flink_taskmanager_job_task_operator_component_task_emitted[3m])
              and flink_taskmanager_job_task_operator_component_task_pending
            ) == 0
            and max by (job_name, component) (flink_taskmanager_job_task_operator_component_task_backPressured) > 0.9
          )
          and on (job_name) max by (job_name) (flink_taskmanager_job_task_operator_status{operator_name="landfall"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The spout {{ $labels.component }} of {{ $labels.job_name }} has work, and gets none of it done"
          description: "Its page in landfall ui marks a bolt that hangs as the bottleneck."

      - alert: LandfallCrashLoop
        expr: |
          sum by (job_name) (increase(flink_taskmanager_job_task_operator_worker_restarts[10m])) >= 3
          or
          sum by (job_name) (increase(flink_taskmanager_job_task_operator_component_recreations[10m])) >= 3
          or
          max by (job_name) (count by (job_name, worker) (
            max by (job_name, worker, tm_id) (max_over_time(flink_taskmanager_job_task_operator_worker_ready[30m]))
          )) > 3
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Workers or tasks of {{ $labels.job_name }} fail again and again"
          description: "landfall get-errors gives the cause."

      - alert: LandfallFailureRate
        expr: |
          sum by (job_name, component) (
            rate(flink_taskmanager_job_task_operator_component_task_failed[5m])
            and flink_taskmanager_job_task_operator_component_task_pending
          )
          /
          sum by (job_name, component) (
            rate(flink_taskmanager_job_task_operator_component_task_failed[5m])
            + rate(flink_taskmanager_job_task_operator_component_task_acked[5m])
            and flink_taskmanager_job_task_operator_component_task_pending
          ) > 0.05
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tuples of {{ $labels.component }} in {{ $labels.job_name }} fail"
          description: "Its page in landfall ui shows which bolt fails them. If none does, they time out."

      - alert: LandfallWorkersMissing
        # The second part is for a topology whose job lives on with no TaskManager to report.
        expr: |
          sum by (job_name) (flink_taskmanager_job_task_operator_worker_ready)
          < max by (job_name) (flink_taskmanager_job_task_operator_workers{operator_name="landfall"})
          or
          max by (job_name) (max_over_time(flink_taskmanager_job_task_operator_workers{operator_name="landfall"}[1d]))
          and max by (job_name) (flink_jobmanager_job_numRestarts)
          unless max by (job_name) (flink_taskmanager_job_task_operator_workers{operator_name="landfall"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Not all workers of {{ $labels.job_name }} take input"
          description: "landfall list says whether it waits for slots, or cannot start."
