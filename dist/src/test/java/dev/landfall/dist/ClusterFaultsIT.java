package dev.landfall.dist;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs the tests of the faults that Flink's daemons must outlive, one subject after another on one
 * cluster. Each subject has its own file.
 */
@Tag("full")
@Tag("cluster")
@Order(1)
@Execution(ExecutionMode.CONCURRENT)
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ClusterFaultsIT {
  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static TestCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster =
        new TestCluster(
            TestCluster.in(folder)
                .slotsPerTaskManager(2)
                // A soft reference to a job's class would pass for a leak.
                .jvmOptions(TestCluster.SKIP_VERIFICATION, "-XX:SoftRefLRUPolicyMSPerMB=0"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Nested
  @Order(1)
  @Execution(ExecutionMode.SAME_THREAD)
  class WorkerFailures extends WorkerFailureTests {
    WorkerFailures() {
      super(cluster);
    }
  }

  @Nested
  @Order(2)
  @Execution(ExecutionMode.SAME_THREAD)
  class TaskRestarts extends TaskRestartTests {
    TaskRestarts() {
      super(cluster);
    }
  }

  @Nested
  @Order(3)
  @Execution(ExecutionMode.SAME_THREAD)
  class Shutdown extends ShutdownTests {
    Shutdown() {
      super(cluster);
    }
  }

  @Nested
  @Order(4)
  @Execution(ExecutionMode.SAME_THREAD)
  class BackPressure extends BackPressureTests {
    BackPressure() {
      super(cluster);
    }
  }

  @Nested
  @Order(5)
  @Execution(ExecutionMode.SAME_THREAD)
  class Leaks extends LeakTests {
    Leaks() {
      super(cluster);
    }
  }
}
