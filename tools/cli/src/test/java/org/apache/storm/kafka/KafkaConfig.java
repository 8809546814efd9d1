package org.apache.storm.kafka;

/** Has the public fields of the old storm-kafka's class that Landfall reads. */
public class KafkaConfig {
  public boolean ignoreZkOffsets;
  public long startOffsetTime = -2;
}
