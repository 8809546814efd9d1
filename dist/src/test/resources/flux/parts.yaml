bolts:
  - id: count
    className: org.apache.storm.testing.TestWordCounter
    parallelism: ${counters}
  - id: log
    className: org.apache.storm.flux.wrappers.bolts.LogInfoBolt
