package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The commands on JDK 25, with a jar that was compiled for it. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class Java25IT {
  private static final String VARIABLE = "JDK25_HOME";
  static final String MAIN = "com.example.Modern";

  @TempDir static Path folder;
  private static Path jdk;
  private static Path jar;

  @BeforeAll
  static void compile() throws Exception {
    jdk = findJdk();
    jar = compileJar(folder);
  }

  /** Returns a jar in {@code folder} whose {@link #MAIN} submits the topology "modern". */
  static Path compileJar(Path folder) throws IOException, InterruptedException {
    Path classes = folder.resolve("classes");
    new Child(
            folder,
            List.of(
                findJdk().resolve("bin/javac"),
                "-proc:none",
                "--release=25",
                "-d",
                classes,
                "-cp",
                Home.lib("core").stream().map(Path::toString).collect(joining(File.pathSeparator)),
                Home.resource("java25/Modern.java"),
                Home.resource("java25/Time.java")))
        .result();
    Files.delete(classes.resolve("org/apache/storm/utils/Time.class"));
    return Home.addFiles(folder.resolve("app.jar"), classes);
  }

  /** Beam on Flink loads every library that the JVM would warn of. */
  @Test
  void localRunsWithNoWarningOfTheJvm() throws Exception {
    try (Child child = landfall("local", "--engine", "beam", "--local-ttl", 600, jar, MAIN)) {
      child.awaitOut("got a word on Java 25");
      child.terminate();
      child.assertExits(143);
      assertThat(child.err()).contains("runs on beam with").hasLineCount(1);
      assertThat(child.out()).doesNotContain("[warning]", "[error]");
    }
  }

  @Test
  void verifyFindsFlinkEqualToStorm() throws Exception {
    try (Child child = landfall("verify", "--tuples", 5, "--engine-log", jar, MAIN)) {
      child.assertExits(0);
      assertThat(child.out()).contains("Verdict: equal");
      assertThat(child.err())
          .contains("got a word on Java 25")
          .doesNotContain("WARNING: ", "from behind the main class");
    }
  }

  @Test
  void checkNamesWhatThisStormLacks() throws Exception {
    assertThat(
            CheckResult.of(landfall("check", "--format", "json", jar, MAIN, "ahead"))
                .cause("modern", "missing-method", "print"))
        .isEqualTo(
            "com.example.Modern$Ahead needs org.apache.storm.utils.Time.addedLater(), which Storm 2.8 does not have.");
  }

  private static Child landfall(Object... arguments) throws IOException {
    List<Object> command = new ArrayList<>(List.of("env", "JAVA_HOME=" + jdk, Home.LAUNCHER));
    command.addAll(List.of(arguments));
    return new Child(folder, command);
  }

  static Path findJdk() throws IOException {
    String named = System.getenv(VARIABLE);
    File[] installed = new File("/usr/lib/jvm").listFiles();
    List<File> candidates =
        named != null
            ? List.of(new File(named))
            : Stream.ofNullable(installed).flatMap(Stream::of).sorted().toList();
    for (File candidate : candidates) {
      Path release = candidate.toPath().resolve("release");
      if (new File(candidate, "bin/javac").exists()
          && Files.exists(release)
          && Files.readString(release).contains("JAVA_VERSION=\"25")) {
        return candidate.toPath();
      }
    }
    throw new AssertionError(
        "None of %s is a JDK 25. Install one under /usr/lib/jvm, or name its folder in %s."
            .formatted(candidates, VARIABLE));
  }
}
