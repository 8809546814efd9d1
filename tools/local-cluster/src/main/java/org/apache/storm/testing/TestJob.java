package org.apache.storm.testing;

import org.apache.storm.ILocalCluster;
import org.apache.storm.Testing;
import org.jspecify.annotations.NullMarked;

/** A test's body, for the {@code with...Cluster} methods of {@link Testing}. */
@NullMarked
public interface TestJob {
  /** Runs while the cluster is open. */
  void run(ILocalCluster cluster) throws Exception;
}
