package dev.landfall.internal.worker;

import java.security.PrivilegedAction;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.storm.Config;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.security.auth.IAutoCredentials;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * The subject as which a worker's code runs, and which {@code topology.auto-credentials} log in.
 * Thread safe.
 */
public final class WorkerSubject {
  private final Map<String, Object> conf;
  private final boolean hasPlugins;
  private final Subject subject = new Subject();
  private Collection<IAutoCredentials> plugins = List.of();
  private @Nullable Map<String, String> applied;

  WorkerSubject(Map<String, Object> conf) {
    this.conf = conf;
    hasPlugins = !ObjectReader.getStrings(conf.get(Config.TOPOLOGY_AUTO_CREDENTIALS)).isEmpty();
  }

  /**
   * Without plugins the code keeps its caller's subject, which in a native program may be the
   * engine's login.
   */
  public boolean hasPlugins() {
    return hasPlugins;
  }

  /** Has the plugins put the latest credentials into the subject, unless they have. */
  public synchronized void update(Supplier<Map<String, String>> latest) {
    Map<String, String> credentials = latest.get();
    if (!hasPlugins || credentials.equals(applied)) {
      return;
    }
    if (applied == null) {
      plugins = ClientAuthUtils.getAutoCredentials(conf);
      ClientAuthUtils.populateSubject(subject, plugins, new HashMap<>(credentials));
    } else {
      ClientAuthUtils.updateSubject(subject, plugins, new HashMap<>(credentials));
    }
    applied = credentials;
  }

  public <T> T run(PrivilegedAction<T> code) {
    return hasPlugins ? Subject.doAs(subject, code) : code.run();
  }
}
