package dev.landfall.conformance.broken;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.Launch;
import dev.landfall.conformance.internal.engines.Engines;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/**
 * Real Storm with one {@link Fault}, offered to the suite as a third party would offer an engine.
 */
public abstract class BrokenEngine implements Engine {
  private final Fault fault;

  BrokenEngine(Fault fault) {
    this.fault = fault;
  }

  @Override
  public String name() {
    return fault.name();
  }

  @Override
  public ProcessBuilder local(Launch launch) {
    ProcessBuilder storm =
        Engines.named(Engines.ORACLE)
            .local(
                new Launch(
                    launch.jar(),
                    BrokenMain.class.getName(),
                    launch.stormYaml(),
                    launch.options(),
                    launch.ttlSecs(),
                    launch.directory()));
    List<String> command = storm.command();
    int classPath = command.indexOf("-cp") + 1;
    command.set(
        classPath,
        command.get(classPath)
            + File.pathSeparator
            + Path.of("target/test-classes").toAbsolutePath());
    command.addAll(1, List.of("-Dbroken.fault=" + fault, "-Dbroken.main=" + launch.mainClass()));
    return storm;
  }

  public static final class Abs extends BrokenEngine {
    public Abs() {
      super(Fault.ABS_FOR_FLOOR_MOD);
    }
  }

  public static final class Ids extends BrokenEngine {
    public Ids() {
      super(Fault.IDS_OFF_BY_ONE);
    }
  }

  public static final class Broadcast extends BrokenEngine {
    public Broadcast() {
      super(Fault.LOST_BROADCAST_COPY);
    }
  }

  public static final class Order extends BrokenEngine {
    public Order() {
      super(Fault.REORDERED_STREAMS);
    }
  }

  public static final class Fail extends BrokenEngine {
    public Fail() {
      super(Fault.DROPPED_FAIL);
    }
  }
}
