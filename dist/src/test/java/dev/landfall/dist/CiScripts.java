package dev.landfall.dist;

import static java.util.Map.entry;

import java.util.Map;

/**
 * The commands of the manual that no test can run: they are the suite, or they rebuild the
 * installation that it is testing. The scripts in {@code .ci} run them, or a short form of them.
 */
final class CiScripts {
  private static final String SUITE =
      "timeout 86m mvn --batch-mode --no-transfer-progress -Pfull verify";
  private static final String INSTALL =
      "\"${maven[@]}\" -Dquick -Dmaven.test.skip --projects local-cluster --also-make install";
  private static final String BENCHMARK = "benchmarks/run --runs=1 start | tee \"$output\"";

  /**
   * Each command, with the line that stands for it in {@code .ci/run} or a script that it calls.
   */
  static final Map<String, String> LINES =
      Map.ofEntries(
          entry("mvn verify", SUITE),
          entry("mvn -Pfull verify", SUITE),
          entry("mvn -Pcluster verify", SUITE),
          entry("mvn package", SUITE),
          entry("mvn package -DskipTests", SUITE),
          entry("mvn install -DskipTests", INSTALL),
          entry(
              "mvn compile dependency:copy-dependencies",
              "\"${maven[@]}\" compile dependency:copy-dependencies"),
          entry(
              "java -cp 'target/classes:target/dependency/*' dev.landfall.migration.OnFlink 2",
              "java -cp 'target/classes:target/dependency/*' \"dev.landfall.migration.$main\" \"$step\" >output"),
          entry("mvn test -Dlandfall.engine=beam", "\"${maven[@]}\" test -Dlandfall.engine=beam"),
          entry("benchmarks/run", BENCHMARK),
          entry("benchmarks/run --runs=1 scale", BENCHMARK),
          entry("benchmarks/run --runs=1 start", BENCHMARK),
          entry("benchmarks/micro", "benchmarks/micro 'Codec.*landfall' | tee \"$output\""));

  private CiScripts() {}
}
