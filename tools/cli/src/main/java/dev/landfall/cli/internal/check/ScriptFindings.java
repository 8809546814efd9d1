package dev.landfall.cli.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.program.StormFields;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;

/** What the shell components need: an interpreter, and their scripts in the jar. */
final class ScriptFindings {
  private static final Pattern SCRIPT =
      Pattern.compile("(\\./)?\\w[\\w./-]*\\.(py|js|rb|sh|pl|php)");
  private static final Pattern PYTHON_2 =
      Pattern.compile("^[ \\t]*(except [\\w.]+, *\\w+ *:|print +[\"'])", Pattern.MULTILINE);

  private ScriptFindings() {}

  static List<Finding> of(ComponentObjects component) {
    List<Finding> findings = new ArrayList<>();
    for (Class<?> type : List.of(ShellSpout.class, ShellBolt.class)) {
      component
          .all(type)
          .forEach(
              shell -> {
                if (StormFields.read(type, "command", shell) instanceof String[] command
                    && command.length > 0) {
                  findings.add(
                      FindingCode.NEEDS_INTERPRETER.at(
                          component.id(),
                          component.subject() + " starts " + command[0] + ".",
                          "Make sure that each TaskManager can run that, with the script's libraries."));
                  if (Boolean.TRUE.equals(StormFields.read(type, "changeDirectory", shell))) {
                    // Later arguments are the script's own.
                    Stream.of(command)
                        .skip(1)
                        .filter(argument -> !argument.startsWith("-"))
                        .findFirst()
                        .filter(SCRIPT.asMatchPredicate())
                        .flatMap(
                            script ->
                                ofScript(component, command[0], script.replaceFirst("^\\./", "")))
                        .ifPresent(findings::add);
                  }
                }
              });
    }
    return findings;
  }

  private static Optional<Finding> ofScript(
      ComponentObjects component, String interpreter, String script) {
    if (read(script).isEmpty()) {
      return Optional.of(
          FindingCode.MISSING_SCRIPT.at(
              component.id(),
              component.subject()
                  + " runs "
                  + script
                  + ", but the jars have no resources/"
                  + script
                  + ".",
              "Add the script to that folder of the jar."));
    }
    return Stream.of(script, "storm.py")
        .filter(name -> script.endsWith(".py") && !interpreter.contains("python2"))
        .filter(name -> read(name).filter(PYTHON_2.asPredicate()).isPresent())
        .findFirst()
        .map(
            name ->
                FindingCode.PYTHON_2_SCRIPT.at(
                    component.id(),
                    component.subject()
                        + " needs resources/"
                        + name
                        + ", which is written for Python 2, and fails on Python 3.",
                    "Port it, or make sure that "
                        + interpreter
                        + " is Python 2 on each TaskManager."));
  }

  private static Optional<String> read(String script) {
    try (InputStream in =
        CommandEnvironment.current().programLoader().getResourceAsStream("resources/" + script)) {
      return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
