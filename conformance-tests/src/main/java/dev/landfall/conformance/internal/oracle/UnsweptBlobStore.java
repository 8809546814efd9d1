package dev.landfall.conformance.internal.oracle;

import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.blobstore.LocalFsBlobStore;
import org.apache.storm.nimbus.ILeaderElector;
import org.apache.storm.nimbus.NimbusInfo;

/**
 * Keeps a race of Storm's from failing a submit to the oracle. In local mode each download opens
 * Nimbus's store anew, and each opening sweeps empty folders away: also the one that a submit has
 * just made for its next blob.
 */
public final class UnsweptBlobStore extends LocalFsBlobStore {
  @Override
  public void prepare(
      Map<String, Object> conf, String base, NimbusInfo nimbus, ILeaderElector elector) {
    Map<String, Object> unswept = new HashMap<>(conf);
    unswept.put(Config.BLOBSTORE_CLEANUP_ENABLE, false);
    super.prepare(unswept, base, nimbus, elector);
  }
}
