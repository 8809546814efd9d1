package dev.landfall.cluster.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cluster.internal.control.TopologyStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedStatusFileTest {
  private static final String JOB = "0123456789abcdef0123456789abcdef";

  /** The first release (commit fa93062) wrote an empty file with this path. */
  private static final String FILE =
      "blob/job_" + JOB + "/landfall-status-1_1700000000000_KILLED_1700000030000";

  @Test
  void theStatusIsReadFromTheFileName(@TempDir Path storage) throws IOException {
    Path file = storage.resolve(FILE);
    Files.createDirectories(file.getParent());
    Files.createFile(file);

    assertThat(new StatusFolder(storage.toUri().toString(), JobID.fromHexString(JOB)).read())
        .containsExactly(
            new TopologyStatus(
                1_700_000_000_000L, TopologyStatus.State.KILLED, 1_700_000_030_000L));
  }
}
