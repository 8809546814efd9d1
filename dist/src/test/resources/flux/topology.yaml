name: ${topology.name}
includes:
  - resource: true
    file: /parts.yaml
spouts:
  - id: words
    className: org.apache.storm.testing.TestWordSpout
streams:
  - from: words
    to: count
    grouping: {type: FIELDS, args: [word]}
  - from: count
    to: log
    grouping: {type: GLOBAL}
