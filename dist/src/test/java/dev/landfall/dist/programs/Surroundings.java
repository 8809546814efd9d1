package dev.landfall.dist.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.logging.Logger;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/** What Storm code finds around it in its worker's JVM. */
final class Surroundings {
  private Surroundings() {}

  /** Returns the facts by name. One that cannot be had is the exception that says why. */
  static Map<String, Object> describe() {
    Map<String, Object> facts = new HashMap<>();
    facts.put("properties", new HashMap<>(System.getProperties()));
    facts.put("region", System.getenv("APP_REGION"));
    facts.put("parent", ProcessHandle.current().parent().orElseThrow().pid());
    facts.put("java", Runtime.version().feature());
    facts.put("options", ManagementFactory.getRuntimeMXBean().getInputArguments());
    facts.put(
        "collectors",
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .map(MemoryManagerMXBean::getName)
            .toList());
    var hotSpot = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    facts.put("heapMegabytes", Long.parseLong(hotSpot.getVMOption("MaxHeapSize").getValue()) >> 20);
    facts.put("relativeFile", attempt(() -> Files.readString(Path.of("resources/words.txt"))));
    facts.put("temporaryFile", attempt(() -> Files.createTempFile("probe", "").toString()));
    facts.put("driver", attempt(() -> DriverManager.getDriver("jdbc:empty:").getClass().getName()));
    facts.put("clusterSetting", attempt(() -> Utils.readStormConfig().get("site.name")));
    facts.put("library", attempt(Surroundings::loadLibrary));
    facts.put("log", attempt(Surroundings::logFluently));
    for (String name : List.of("site.txt", "first.txt", "last.txt", "added.txt")) {
      facts.put(name, attempt(() -> readResource(name)));
    }
    facts.put(
        "engineClasses",
        List.of(
                "org/apache/flink/api/common/JobID.class",
                "org/apache/beam/sdk/Pipeline.class",
                "dev/landfall/flink/FlinkTopologies.class",
                "dev/landfall/beam/BeamTopologies.class")
            .stream()
            .filter(
                name -> Thread.currentThread().getContextClassLoader().getResource(name) != null)
            .toList());
    return facts;
  }

  static Object attempt(Callable<?> call) {
    try {
      return call.call();
    } catch (Exception | LinkageError e) {
      return e.toString();
    }
  }

  private static String loadLibrary() {
    System.loadLibrary("probe");
    return "loaded";
  }

  private static String logFluently() {
    LoggerFactory.getLogger(Surroundings.class)
        .atInfo()
        .addArgument(TaskLog.PID)
        .log("Process {} logs fluently");
    return "logged";
  }

  private static String readResource(String name) throws IOException {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
      return in == null ? "absent" : new String(in.readAllBytes(), UTF_8);
    }
  }

  /** A driver that only the jar's service file names. */
  public static final class EmptyDriver implements Driver {
    static {
      try {
        DriverManager.registerDriver(new EmptyDriver());
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:empty:");
    }

    @Override
    public Connection connect(String url, Properties properties) {
      return null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
      return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
      return 1;
    }

    @Override
    public int getMinorVersion() {
      return 0;
    }

    @Override
    public boolean jdbcCompliant() {
      return false;
    }

    @Override
    public Logger getParentLogger() {
      return Logger.getGlobal();
    }
  }
}
