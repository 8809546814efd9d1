package dev.landfall.internal.plan;

import dev.landfall.internal.secrets.SecretReferences;
import java.security.NoSuchAlgorithmException;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.security.serialization.BlowfishTupleSerializer;
import org.apache.storm.shade.org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.apache.storm.utils.Utils;

/**
 * Decides whether tasks get the secret with which Trident guards its nodes in ZooKeeper. Nimbus
 * passes it on if its own conf says that ZooKeeper is secure, but a submitter seldom has that conf.
 * So a secret that the user has chosen is always passed on.
 */
final class ZooKeeperCredentials {
  private static final String SCHEME = Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME;
  private static final String PAYLOAD = Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD;
  private static final String DIGEST = "digest";

  /** For a conf that has no secret, StormSubmitter makes one up from two random longs. */
  private static final Pattern MADE_UP = Pattern.compile("-?\\d{10,19}:-?\\d{10,19}");

  private ZooKeeperCredentials() {}

  /** Changes {@code conf}, which has the submitted settings over those of {@code cluster}. */
  static void settle(Map<String, Object> cluster, Map<String, Object> conf) {
    if (cluster.get(Config.STORM_ZOOKEEPER_SUPERACL) instanceof String ofCluster) {
      conf.put(Config.STORM_ZOOKEEPER_SUPERACL, ofCluster);
    }
    if (conf.get(PAYLOAD) instanceof String secret
        && (secret.equals(cluster.get(PAYLOAD)) || !MADE_UP.matcher(secret).matches())) {
      conf.putIfAbsent(SCHEME, DIGEST);
      // Trident insists on a superuser for its nodes. Their creator has all rights already.
      conf.putIfAbsent(Config.STORM_ZOOKEEPER_SUPERACL, DIGEST + ":" + digestOf(secret));
    } else if (!isSecure(conf)) {
      // Trident would lock its nodes with a secret that the next submit does not have.
      conf.remove(SCHEME);
      // Without a key of its own, this serializer encrypts with the secret.
      if (!BlowfishTupleSerializer.class
          .getName()
          .equals(conf.get(Config.TOPOLOGY_TUPLE_SERIALIZER))) {
        conf.remove(PAYLOAD);
      }
    }
  }

  /**
   * A superuser that was derived from a reference would be open to anyone who knows that reference.
   */
  static void followSecret(Map<String, Object> written, Map<String, Object> resolved) {
    if (written.get(PAYLOAD) instanceof String reference
        && SecretReferences.areIn(reference)
        && (DIGEST + ":" + digestOf(reference))
            .equals(written.get(Config.STORM_ZOOKEEPER_SUPERACL))) {
      resolved.put(
          Config.STORM_ZOOKEEPER_SUPERACL,
          DIGEST + ":" + digestOf(String.valueOf(resolved.get(PAYLOAD))));
    }
  }

  /** Flink's client sets the JAAS property, which alone Storm would take for a secure ZooKeeper. */
  private static boolean isSecure(Map<String, Object> conf) {
    return Utils.isZkAuthenticationConfiguredStormServer(conf)
        && conf.get(Config.STORM_ZOOKEEPER_SUPERACL) != null;
  }

  private static String digestOf(String secret) {
    try {
      return DigestAuthenticationProvider.generateDigest(secret);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java lacks the digest that ZooKeeper uses", e);
    }
  }
}
