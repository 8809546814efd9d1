package org.apache.storm.testing;

import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.Testing;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The options of {@link Testing#completeTopology}. Setting one to null restores its default. */
@NullMarked
public class CompleteTopologyParam {
  private MockedSources sources = new MockedSources();
  private Map<String, Object> conf = new Config();
  private @Nullable Boolean cleansUp;
  private @Nullable String name;
  private @Nullable Integer timeoutMs;

  /** The tuples that stand in for spouts; by default none. */
  public MockedSources getMockedSources() {
    return sources;
  }

  public void setMockedSources(@Nullable MockedSources sources) {
    this.sources = Objects.requireNonNullElseGet(sources, MockedSources::new);
  }

  /** The topology's conf. */
  public Map<String, Object> getStormConf() {
    return conf;
  }

  public void setStormConf(@Nullable Map<String, Object> conf) {
    this.conf = Objects.requireNonNullElseGet(conf, Config::new);
  }

  /** Whether the spouts and the capturer forget the run afterwards; by default true. */
  public boolean getCleanupState() {
    return !Boolean.FALSE.equals(cleansUp);
  }

  public void setCleanupState(@Nullable Boolean cleansUp) {
    this.cleansUp = cleansUp;
  }

  /** The topology's name; null for a made-up one. */
  public @Nullable String getTopologyName() {
    return name;
  }

  public void setTopologyName(@Nullable String name) {
    this.name = name;
  }

  /** How long to wait for the spouts; by default {@link Testing#TEST_TIMEOUT_MS}. */
  public Integer getTimeoutMs() {
    return Objects.requireNonNullElse(timeoutMs, Testing.TEST_TIMEOUT_MS);
  }

  public void setTimeoutMs(@Nullable Integer timeoutMs) {
    this.timeoutMs = timeoutMs;
  }
}
