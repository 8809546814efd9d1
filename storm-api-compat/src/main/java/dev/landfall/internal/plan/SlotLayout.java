package dev.landfall.internal.plan;

/** How a plan's executors map to the slots of a cluster. */
public enum SlotLayout {
  /** A slot for each worker. */
  PINNED,
  /** As many slots as the widest component has executors. */
  SPREAD;

  public static final String SETTING = "landfall.layout";

  /** Throws {@link IllegalArgumentException} if the setting names no layout. */
  public static SlotLayout of(Plan plan) {
    Object layout =
        plan.submission()
            .conf()
            .getOrDefault(SETTING, plan.workerCount() == 1 ? "pinned" : "spread");
    if (!"pinned".equals(layout) && !"spread".equals(layout)) {
      throw new IllegalArgumentException(
          "%s is \"%s\". Set it to pinned or spread.".formatted(SETTING, layout));
    }
    return "pinned".equals(layout) ? PINNED : SPREAD;
  }

  public int slots(Plan plan) {
    return this == PINNED ? plan.busyWorkers().size() : plan.width();
  }
}
