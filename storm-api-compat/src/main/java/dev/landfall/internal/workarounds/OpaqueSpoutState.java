package dev.landfall.internal.workarounds;

import org.apache.storm.shade.org.apache.commons.lang.reflect.FieldUtils;
import org.apache.storm.task.IBolt;
import org.apache.storm.trident.spout.OpaquePartitionedTridentSpoutExecutor;
import org.apache.storm.trident.spout.TridentSpoutExecutor;
import org.apache.storm.trident.topology.TridentBoltExecutor;
import org.apache.storm.trident.topology.state.TransactionalState;

/**
 * Storm never closes the ZooKeeper client of an opaque Trident spout, since its worker exits. Here
 * the JVM may live on, after a task is re-created or an embedded topology ends.
 */
public final class OpaqueSpoutState {
  private OpaqueSpoutState() {}

  /** Does nothing for any other bolt. */
  public static void close(IBolt bolt) {
    try {
      if (bolt instanceof TridentBoltExecutor
          && FieldUtils.readField(bolt, "bolt", true) instanceof TridentSpoutExecutor spout
          && FieldUtils.readField(spout, "emitter", true)
              instanceof OpaquePartitionedTridentSpoutExecutor.Emitter emitter) {
        ((TransactionalState) FieldUtils.readField(emitter, "state", true)).close();
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }
}
