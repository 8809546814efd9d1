import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.scheduler.resource.strategies.scheduling.DefaultResourceAwareStrategy;
import org.apache.storm.state.DefaultStateSerializer;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.DisruptorQueue;
import org.apache.storm.utils.Utils;

/** Code for Storm 1.2. Each public method needs one kind of rewriting, and returns its result. */
public final class Probes {
  /** The calls that the callbacks below have received. */
  private static final List<String> CALLS = new ArrayList<>();

  public static Object movedMethod() {
    return Utils.getInt(null, 8);
  }

  public static Object renamedMethod() {
    Tuple tuple =
        (Tuple)
            Proxy.newProxyInstance(
                Tuple.class.getClassLoader(),
                new Class<?>[] {Tuple.class},
                (proxy, method, arguments) -> new GlobalStreamId(method.getName(), ""));
    return tuple.getSourceGlobalStreamid().get_componentId();
  }

  public static Object addedArguments() {
    var serializer = new DefaultStateSerializer<Long>(List.of());
    return serializer.deserialize(serializer.serialize(7L));
  }

  public static Object schedulerStrategy() {
    Config conf = new Config();
    conf.setTopologyStrategy(DefaultResourceAwareStrategy.class);
    return conf.get(Config.TOPOLOGY_SCHEDULER_STRATEGY);
  }

  public static Object removedClass() {
    DisruptorQueue queue = null;
    return queue.getMetrics();
  }

  public static Object removedMethod() {
    return Utils.checkFileExists("a", "b");
  }

  public static Object hook() {
    return new Hook();
  }

  public static Object grouping() {
    return new Grouping();
  }

  public static Object opaqueEmitter() {
    return new OpaqueEmitter();
  }

  public static Object transactionalEmitter() {
    return new TransactionalEmitter();
  }

  public static Object takeCalls() {
    List<String> calls = List.copyOf(CALLS);
    CALLS.clear();
    return calls;
  }

  static final class Hook extends BaseWorkerHook {
    @Override
    public void start(Map conf, WorkerTopologyContext context) {
      CALLS.add("start " + conf);
      super.start(conf, context);
    }
  }

  static final class Grouping implements LoadAwareCustomStreamGrouping {
    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId id, List<Integer> tasks) {}

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      return List.of(4);
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values, LoadMapping load) {
      return List.of(5);
    }
  }

  static final class OpaqueEmitter
      implements IOpaquePartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object> {
    @Override
    public Object emitPartitionBatch(
        TransactionAttempt tx, TridentCollector out, ISpoutPartition partition, Object last) {
      return partition.getId() + " after " + last;
    }

    @Override
    public List<ISpoutPartition> getOrderedPartitions(Object coordinatorData) {
      return List.of();
    }

    @Override
    public List<ISpoutPartition> getPartitionsForTask(int task, int tasks, Object coordinatorData) {
      CALLS.add("partitions of " + coordinatorData);
      return List.of();
    }

    @Override
    public void refreshPartitions(List<ISpoutPartition> partitions) {}

    @Override
    public void close() {}
  }

  static final class TransactionalEmitter
      implements IPartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object> {
    @Override
    public Object emitPartitionBatchNew(
        TransactionAttempt tx, TridentCollector out, ISpoutPartition partition, Object last) {
      return partition.getId() + " after " + last;
    }

    @Override
    public void emitPartitionBatch(
        TransactionAttempt tx, TridentCollector out, ISpoutPartition partition, Object meta) {
      CALLS.add(partition.getId() + " again at " + meta);
    }

    @Override
    public List<ISpoutPartition> getOrderedPartitions(Object coordinatorData) {
      return List.of();
    }

    @Override
    public void refreshPartitions(List<ISpoutPartition> partitions) {}

    @Override
    public void close() {}
  }
}
