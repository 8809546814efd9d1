package dev.landfall.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassPathsTest {
  @ParameterizedTest
  @CsvSource({
    "file:usrlib/job.jar, usrlib/job.jar",
    "file:usrlib/my job+1.jar, usrlib/my job+1.jar",
    "file:/opt/my%20job.jar, /opt/my job.jar"
  })
  void aUrlLeadsToItsFile(String url, Path file) throws IOException {
    try (var loader =
        new URLClassLoader(new URL[] {new URL(url), new URL("http://127.0.0.1/remote.jar")})) {
      assertThat(ClassPaths.of(loader)).containsExactly(file.toAbsolutePath());
    }
  }
}
