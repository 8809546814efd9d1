package dev.landfall.internal.executor;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.trident.tuple.ConsList;

/**
 * Trident emits a view of views of all its earlier steps. The receiver would follow a dozen
 * references for each value, through memory that another core has written, and a state would keep
 * them all. So it gets a plain list of the same objects.
 */
final class TridentValues {
  private TridentValues() {}

  /** Returns any other values as they are. */
  static List<Object> flatten(List<Object> values) {
    if (!(values instanceof ConsList view) || view.getClass() != ConsList.class) {
      return values;
    }
    try {
      int size = view.size();
      List<Object> flat = new ArrayList<>(size);
      for (int i = 0; i < size; i++) {
        flat.add(view.get(i));
      }
      return flat;
    } catch (RuntimeException tooFewValues) {
      return values; // On Storm that harms only a receiver that reads the missing one.
    }
  }
}
