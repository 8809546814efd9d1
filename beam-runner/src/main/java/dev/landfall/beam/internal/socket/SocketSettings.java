package dev.landfall.beam.internal.socket;

import dev.landfall.internal.plan.Plan;
import java.io.Serializable;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * How the JVMs of one run reach each other.
 *
 * @param rendezvous this run's folder, which all of them share; null if no socket is needed
 * @param secret is made for the run, and travels only inside the job
 */
public record SocketSettings(
    String bindHost, String advertisedHost, @Nullable String rendezvous, String secret)
    implements Serializable {
  private static final String LOOPBACK = "127.0.0.1";
  static final int SECRET_CHARS = 64;
  static final String BIND = "landfall.backchannel.bind";
  static final String ADVERTISE = "landfall.backchannel.advertise";
  static final String RENDEZVOUS = "landfall.backchannel.rendezvous";

  public static SocketSettings of(Plan plan, boolean isInOneJvm) {
    Map<String, Object> conf = plan.submission().conf();
    String folder = null;
    if (!isInOneJvm
        && plan.components().stream()
            .anyMatch(component -> !plan.feedbackReceivers(component).isEmpty())) {
      if (conf.get(RENDEZVOUS) == null) {
        throw new IllegalArgumentException(
            "Acks and cycles need a way back between the cluster's JVMs. Set "
                + RENDEZVOUS
                + " in the conf to a folder that they all share.");
      }
      folder = Path.of(conf.get(RENDEZVOUS).toString(), plan.runId()).toString();
    }
    String bind = Addresses.check(BIND, ObjectReader.getString(conf.get(BIND), LOOPBACK));
    String advertised =
        Addresses.check(ADVERTISE, ObjectReader.getString(conf.get(ADVERTISE), bind));
    if (Set.of("0.0.0.0", "::").contains(advertised)) {
      throw new IllegalArgumentException(
          "No JVM can dial %s. Set %s to the subnet of the cluster's machines, such as 10.0.0.0/24."
              .formatted(advertised, ADVERTISE));
    }
    return new SocketSettings(bind, advertised, folder, newSecret());
  }

  public boolean isNeeded() {
    return rendezvous != null;
  }

  static String newSecret() {
    byte[] secret = new byte[SECRET_CHARS / 2];
    new SecureRandom().nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  @Override
  public String toString() {
    return "SocketSettings[" + bindHost + ", " + advertisedHost + ", " + rendezvous + "]";
  }
}
