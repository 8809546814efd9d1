package dev.landfall.cli.internal.check;

import static dev.landfall.cli.internal.check.Finding.Severity.BLOCKER;
import static dev.landfall.cli.internal.check.Finding.Severity.NOTE;
import static dev.landfall.cli.internal.check.Finding.Severity.WARNING;

import dev.landfall.cli.internal.check.Finding.Severity;
import java.util.Locale;
import java.util.Optional;

/** The kinds of finding. Users' scripts rely on these names, so none is ever changed. */
enum FindingCode {
  MAIN_FAILED(BLOCKER),
  NO_TOPOLOGY(BLOCKER),
  INVALID_TOPOLOGY(BLOCKER),
  UNSUPPORTED_CALL(BLOCKER),
  DAMAGED_JAR(BLOCKER),
  MISSING_CLASS(BLOCKER),
  MISSING_METHOD(BLOCKER),
  MISSING_FIELD(BLOCKER),
  ABSTRACT_METHOD(BLOCKER),
  NOT_DESERIALIZABLE(BLOCKER),
  MISSING_SCRIPT(BLOCKER),
  UNKNOWN_GROUPING_FIELD(BLOCKER),
  POSSIBLE_LINK_ERROR(WARNING),
  MAIN_FAILED_LATER(WARNING),
  USES_LOCAL_CLUSTER(WARNING),
  EXT_CLASSPATH(WARNING),
  SETTING_WITHOUT_EFFECT(WARNING),
  ZOOKEEPER_NOT_NAMED(WARNING),
  DRPC_NOT_NAMED(WARNING),
  SCHEDULER_NOT_NAMED(WARNING),
  PYTHON_2_SCRIPT(WARNING),
  KAFKA_REWINDS(WARNING),
  KAFKA_SKIPS(WARNING),
  UNBOUNDED_CYCLE(WARNING),
  STATE_IN_MEMORY(WARNING),
  KEY_HASHES_BY_IDENTITY(WARNING),
  SPOUT_CANNOT_REPLAY(NOTE),
  MAIN_STILL_RUNNING(NOTE),
  REPLAY_UNKNOWN(NOTE),
  REPLAYS_FROM_MEMORY(NOTE),
  OPTIONAL_CLASSES(NOTE),
  NEEDS_SLOTS(NOTE),
  NEEDS_CHECKPOINTS(NOTE),
  NEEDS_ZOOKEEPER(NOTE),
  NEEDS_DRPC(NOTE),
  NEEDS_INTERPRETER(NOTE),
  SETTING_TRANSLATED(NOTE),
  SETTING_HONOURED(NOTE);

  final Severity severity;

  FindingCode(Severity severity) {
    this.severity = severity;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Finding of(Optional<String> component, String cause, String remedy) {
    return new Finding(id(), severity, component, cause, remedy, false);
  }

  Finding at(String component, String cause, String remedy) {
    return of(Optional.of(component), cause, remedy);
  }

  Finding overall(String cause, String remedy) {
    return of(Optional.empty(), cause, remedy);
  }

  /** Returns a finding for one of Landfall's error messages, whose last sentence is the remedy. */
  Finding ofMessage(Optional<String> component, String message) {
    int end = message.lastIndexOf(". ");
    return end < 0
        ? of(component, message, "Correct it.")
        : of(component, message.substring(0, end + 1), message.substring(end + 2));
  }
}
