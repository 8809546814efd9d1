package dev.landfall.internal.launch;

import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Runs plans inside this JVM. The command line finds one through {@link ServiceLoader}. */
public interface Engine {
  /** The key of the setting, or of the system property, that names the engine. */
  String SETTING = "landfall.engine";

  /** Returns the name that the system property or else {@code conf} gives, by default flink. */
  static String nameIn(Map<String, Object> conf) {
    return System.getProperty(SETTING, String.valueOf(conf.getOrDefault(SETTING, "flink")));
  }

  /** Returns the engine of {@link #nameIn} from the class path. */
  static Engine chosenBy(Map<String, Object> conf) {
    String name = nameIn(conf);
    List<Engine> all =
        ServiceLoader.load(Engine.class).stream().map(ServiceLoader.Provider::get).toList();
    return all.stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no engine \"%s\" on the class path. Set %s to one of %s."
                        .formatted(name, SETTING, all.stream().map(Engine::name).toList())));
  }

  /** The value of {@code --engine} that picks it. */
  String name();

  Job start(Plan plan) throws Exception;

  /** An engine or a cluster cannot do what is asked. The message names the cause and the remedy. */
  sealed class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
      super(message);
    }
  }

  /** A cluster has not answered, and may or may not have done what it was asked. */
  final class Unanswered extends Refusal {
    private static final long serialVersionUID = 1L;

    public Unanswered(String message) {
      super(message);
    }
  }
}
