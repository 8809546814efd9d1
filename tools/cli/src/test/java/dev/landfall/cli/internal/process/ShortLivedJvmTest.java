package dev.landfall.cli.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortLivedJvmTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"STORM_JAR_JVM_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
  void onlyTheOptionsOfJmxAndOfADebuggerAreRemoved(String variable) {
    String options =
        "-Dcom.sun.management.jmxremote.port=9010 -Xmx1g"
            + " -Dcom.sun.management.jmxremote.password.file=\"a b\" -Da=-Xrunjdwp"
            + " -agentlib:jdwp=transport=dt_socket,server=y,address=5005";
    Map<String, String> environment = new HashMap<>(Map.of(variable, options, "OTHER", options));

    ShortLivedJvm.removeListeners(environment);

    assertThat(environment).containsOnlyKeys(variable, "OTHER").containsEntry("OTHER", options);
    assertThat(environment.get(variable)).isEqualToNormalizingWhitespace("-Xmx1g -Da=-Xrunjdwp");
  }
}
