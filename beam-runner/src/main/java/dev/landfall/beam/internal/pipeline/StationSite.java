package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.seam.Site;
import dev.landfall.beam.internal.station.Deployment;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.beam.internal.station.Port;
import dev.landfall.beam.internal.station.Station;
import dev.landfall.internal.seam.Seam;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;
import org.jspecify.annotations.Nullable;

/** The inlet or outlet of a topology whose other components are transforms of their own. */
final class StationSite implements Site {
  private static final long serialVersionUID = 1L;

  private final Deployment deployment;
  private transient @Nullable Station station;

  StationSite(Deployment deployment) {
    this.deployment = deployment;
  }

  @Override
  public void setUp() {
    station = deployment.acquire();
  }

  @Override
  public void tearDown() {
    if (station != null) {
      station.close();
      station = null;
    }
  }

  @Override
  public Seam enter(int task, ValueState<Long> calls) {
    calls.write(port(task).countCall(task, Objects.requireNonNullElse(calls.read(), 0L)));
    return port(task).seam();
  }

  @Override
  public void receive(Envelope envelope, int task, Runnable pump) throws InterruptedException {
    port(task).receive(envelope, task, pump);
  }

  @Override
  public void ship(int task, Consumer<Envelope> out) {
    port(task).ship(out);
  }

  @Override
  public boolean mayWait() {
    return !deployment.isInLockstep();
  }

  /**
   * The start signal's source never ends, so this comes only when the pipeline is being drained.
   */
  @Override
  public void finish(int task, Runnable pump) {
    pump.run();
  }

  private Port port(int task) {
    return requireNonNull(station).portOf(task);
  }
}
