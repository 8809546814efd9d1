package org.apache.storm.kafka;

import java.util.List;

/** Has the public fields of the old storm-kafka's class that Landfall changes. */
public class SpoutConfig extends KafkaConfig {
  public List<String> zkServers = List.of("production");
  public Integer zkPort = 2181;
}
