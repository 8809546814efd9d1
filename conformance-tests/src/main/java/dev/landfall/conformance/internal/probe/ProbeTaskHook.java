package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** A task hook that records each call as {@code hook.} and the name of the method. */
public final class ProbeTaskHook extends BaseTaskHook {
  private @Nullable TraceWriter journal;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    journal = TraceWriter.of(conf, context);
    record("prepare");
  }

  @Override
  public void emit(EmitInfo info) {
    if (info.stream.startsWith("__")) {
      record("systemEmit", info.stream);
    } else {
      record("emit", info.stream, info.values, info.outTasks);
    }
  }

  @Override
  public void spoutAck(SpoutAckInfo info) {
    record("spoutAck", info.messageId);
  }

  @Override
  public void spoutFail(SpoutFailInfo info) {
    record("spoutFail", info.messageId);
  }

  @Override
  public void boltAck(BoltAckInfo info) {
    record("boltAck", info.tuple.getValues());
  }

  @Override
  public void boltFail(BoltFailInfo info) {
    record("boltFail", info.tuple.getValues());
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    record("boltExecute", info.tuple.getValues());
  }

  @Override
  public void cleanup() {
    record("cleanup");
  }

  private void record(String method, Object... details) {
    requireNonNull(journal).record("hook." + method, List.of(details));
  }
}
