package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.ControlAgent;
import dev.landfall.cluster.internal.control.LoadUpdate;
import dev.landfall.cluster.internal.control.TopologyStatus;
import dev.landfall.flink.internal.JobRequirements;
import dev.landfall.flink.internal.KeepAliveSource;
import dev.landfall.internal.plan.PackedPlan;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.operators.coordination.OperatorEventHandler;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator with a subtask in every slot of the job, and so in each of its JVMs. It connects that
 * JVM's {@link ControlAgent} with the job's {@link TopologyCoordinator}, and with Flink's metrics.
 */
final class ControlOperator extends AbstractStreamOperator<Boolean>
    implements OneInputStreamOperator<Boolean, Boolean>, OperatorEventHandler {
  private static final long serialVersionUID = 1L;
  private static final long REPORT_MILLIS = 1000;

  private final transient ControlAgent agent;
  private final transient OperatorEventGateway coordinator;
  private final transient Gauges gauges;
  private final int slots;

  private ControlOperator(
      StreamOperatorParameters<Boolean> parameters,
      PackedPlan packed,
      OperatorEventGateway coordinator,
      int slots) {
    super(parameters);
    this.slots = slots;
    this.coordinator = coordinator;
    agent = ControlAgent.of(packed);
    gauges = new Gauges(agent, getMetricGroup());
  }

  /** Adds one with {@code slots} subtasks to each slot sharing group. */
  static void addTo(
      StreamExecutionEnvironment env,
      PackedPlan packed,
      boolean isPackaged,
      List<String> groups,
      int slots) {
    String storage =
        StatusFolder.storageIn(Configuration.fromMap(env.getConfiguration().toMap())).orElse(null);
    Factory factory =
        new Factory(
            new CoordinatorConfig(packed, isPackaged, System.currentTimeMillis(), storage), slots);
    for (int i = 0; i < groups.size(); i++) {
      String uid = i == 0 ? Call.OPERATOR : Call.OPERATOR + " " + i;
      KeepAliveSource.addTo(env, packed, Types.BOOLEAN, "steward")
          .setParallelism(slots)
          .setMaxParallelism(slots)
          .slotSharingGroup(groups.get(i))
          .uid(Call.sourceOf(uid))
          .transform(Call.OPERATOR, Types.BOOLEAN, factory)
          .setParallelism(slots)
          .setMaxParallelism(slots)
          .uid(uid);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with the operator.
  public void open() {
    // A JVM without one of these would never activate its tasks.
    JobRequirements.requireParallelism(getRuntimeContext().getTaskInfo(), Call.OPERATOR, slots);
    getProcessingTimeService()
        .scheduleWithFixedDelay(
            time -> coordinator.sendEventToCoordinator(new ControlEvent(agent.heartbeat())),
            0,
            REPORT_MILLIS);
    gauges.start();
  }

  @Override
  public void handleOperatorEvent(OperatorEvent event) {
    Object content = ((ControlEvent) event).content();
    if (content instanceof LoadUpdate loads) {
      agent.apply(loads);
    } else {
      agent.apply((TopologyStatus) content);
    }
  }

  @Override
  public void processElement(StreamRecord<Boolean> none) {}

  @Override
  public void close() throws Exception {
    gauges.close();
    super.close();
  }

  private static final class Factory extends AbstractStreamOperatorFactory<Boolean>
      implements OneInputStreamOperatorFactory<Boolean, Boolean>,
          CoordinatedOperatorFactory<Boolean> {
    private static final long serialVersionUID = 1L;

    private final CoordinatorConfig config;
    private final int slots;

    Factory(CoordinatorConfig config, int slots) {
      this.slots = slots;
      this.config = config;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <T extends StreamOperator<Boolean>> T createStreamOperator(
        StreamOperatorParameters<Boolean> parameters) {
      OperatorID id = parameters.getStreamConfig().getOperatorID();
      ControlOperator operator =
          new ControlOperator(
              parameters,
              config.packed(),
              parameters.getOperatorEventDispatcher().getOperatorEventGateway(id),
              slots);
      parameters.getOperatorEventDispatcher().registerEventHandler(id, operator);
      return (T) operator;
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
      return new ControlCoordinator.Maker(id, config);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
      return ControlOperator.class;
    }
  }
}
