package dev.landfall.cli.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;

class TempFolderTest {
  private static final String NO_SPACE = "No space left on device";

  @Test
  void aFullDiskUnderAnEngineIsFoundAmongCausesAndSuppressed() {
    var closing = new IllegalStateException("Could not start");
    closing.addSuppressed(new UncheckedIOException(thrownIn("org.apache.flink.Files", NO_SPACE)));

    assertThat(TempFolder.explain(new RuntimeException(closing)).orElseThrow())
        .startsWith("The temporary folder " + TempFolder.path() + " is full.");
  }

  @Test
  void aDiskThatTheUsersCodeFillsMayBeAnother() {
    IOException wrapper = thrownIn("org.apache.flink.Task", "Failed: " + NO_SPACE);
    wrapper.initCause(thrownIn("com.example.Archive", NO_SPACE));

    assertThat(TempFolder.explain(wrapper)).isEmpty();
  }

  @Test
  void anotherFailureOfAnEngineIsNotPutDownToTheFolder() {
    assertThat(TempFolder.explain(thrownIn("org.apache.flink.Files", "Broken pipe"))).isEmpty();
  }

  private static IOException thrownIn(String type, String message) {
    var thrown = new IOException(message);
    thrown.setStackTrace(new StackTraceElement[] {new StackTraceElement(type, "write", null, 0)});
    return thrown;
  }
}
