package dev.landfall.internal.routing;

import java.io.ObjectStreamConstants;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.storm.Thrift;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.utils.Utils;

/** How one subscription spreads a stream over the subscriber's tasks. */
public sealed interface Grouping extends Serializable {
  /** Storm's word for this grouping. */
  String name();

  Router bind(Binding binding);

  static Grouping of(org.apache.storm.generated.Grouping thrift) {
    return switch (thrift.getSetField()) {
      case FIELDS ->
          thrift.get_fields().isEmpty()
              ? new Global()
              : new ByFields(List.copyOf(thrift.get_fields()));
      case SHUFFLE -> new Shuffle();
      case ALL -> new All();
      case NONE -> new None();
      case DIRECT -> new Direct();
      case LOCAL_OR_SHUFFLE -> new LocalOrShuffle();
      case CUSTOM_OBJECT, CUSTOM_SERIALIZED -> new Custom(thrift);
    };
  }

  /** A rotation over all tasks, which is even unless it follows load and a task lags. */
  record Shuffle() implements Grouping {
    @Override
    public String name() {
      return "shuffle";
    }

    @Override
    public Router bind(Binding binding) {
      return new RoundRobinRouter(binding.targets(), binding.random(), binding.nanos());
    }
  }

  /** A rotation over the tasks in the sender's worker, or over all if it has none. */
  record LocalOrShuffle() implements Grouping {
    @Override
    public String name() {
      return "localOrShuffle";
    }

    @Override
    public Router bind(Binding binding) {
      List<Integer> local = new ArrayList<>(binding.targets());
      local.retainAll(binding.context().getThisWorkerTasks());
      return new RoundRobinRouter(
          local.isEmpty() ? binding.targets() : local, binding.random(), binding.nanos());
    }
  }

  /** An independent draw for each tuple. */
  record None() implements Grouping {
    @Override
    public String name() {
      return "none";
    }

    @Override
    public Router bind(Binding binding) {
      List<Integer> targets = binding.targets();
      return (Router.ToOneTask) values -> targets.get(binding.random().nextInt(targets.size()));
    }
  }

  /** Equal values in the named fields meet at one task. */
  record ByFields(List<String> fields) implements Grouping {
    @Override
    public String name() {
      return "fields";
    }

    @Override
    public Router bind(Binding binding) {
      for (String field : fields) {
        if (!binding.fields().contains(field)) {
          // Storm accepts a field of a sibling stream at submit, and throws only at emit.
          String problem =
              unknownField(binding.subscriber(), binding.stream(), field, binding.fields());
          return (sender, values, chosen) -> {
            throw new IllegalArgumentException(problem);
          };
        }
      }
      int[] positions = fields.stream().mapToInt(binding.fields()::indexOf).toArray();
      int[] targets = binding.targets().stream().mapToInt(Integer::intValue).toArray();
      return (Router.ToOneTask) values -> targets[KeyHash.index(values, positions, targets.length)];
    }

    public static String unknownField(
        String bolt, GlobalStreamId stream, String field, List<String> declared) {
      return "%s by field \"%s\", but that stream declares %s. Group by a declared field, or declare \"%2$s\" in declareOutputFields."
          .formatted(Binding.describe(bolt, stream), field, declared);
    }
  }

  /** The lowest task id receives everything. */
  record Global() implements Grouping {
    @Override
    public String name() {
      return "global";
    }

    @Override
    public Router bind(Binding binding) {
      int lowest = binding.targets().get(0);
      return (Router.ToOneTask) values -> lowest;
    }
  }

  /** Each task receives every tuple. */
  record All() implements Grouping {
    @Override
    public String name() {
      return "all";
    }

    @Override
    public Router bind(Binding binding) {
      return (sender, values, chosen) -> chosen.addAll(binding.targets());
    }
  }

  /** The sender names the task with {@code emitDirect}, so a plain emit is an error. */
  record Direct() implements Grouping {
    @Override
    public String name() {
      return "direct";
    }

    @Override
    public Router bind(Binding binding) {
      return (sender, values, chosen) -> {
        throw new IllegalArgumentException(
            "Cannot do regular emit to direct stream. "
                + binding.describe()
                + " directly: use emitDirect, or another grouping.");
      };
    }
  }

  /** A {@code CustomStreamGrouping}: the user's, Trident's, or Storm's partial key grouping. */
  final class Custom implements Grouping {
    private static final long serialVersionUID = 1L;

    /** Where the class name stands in a Java-serialized object. */
    private static final int CLASS_NAME_OFFSET = 8;

    private final byte[] thrift;
    private final boolean isPartialKey;

    private Custom(org.apache.storm.generated.Grouping grouping) {
      thrift = Utils.thriftSerialize(grouping);
      // Only the executors may instantiate it, as that runs the user's code.
      isPartialKey =
          grouping.is_set_custom_serialized()
              && new String(grouping.get_custom_serialized(), StandardCharsets.ISO_8859_1)
                  .startsWith(PartialKeyGrouping.class.getName(), CLASS_NAME_OFFSET);
    }

    @Override
    public String name() {
      return isPartialKey ? "partialKey" : "custom";
    }

    public boolean isPartialKey() {
      return isPartialKey;
    }

    /** Reads the name of its class without running that class. A proxy has none. */
    public Optional<String> className() {
      var grouping = Utils.thriftDeserialize(org.apache.storm.generated.Grouping.class, thrift);
      if (grouping.is_set_custom_object()) {
        return Optional.of(grouping.get_custom_object().get_full_class_name());
      }
      byte[] object = grouping.get_custom_serialized();
      if (object.length < CLASS_NAME_OFFSET
          || object[CLASS_NAME_OFFSET - 3] != ObjectStreamConstants.TC_CLASSDESC) {
        return Optional.empty();
      }
      int length = ByteBuffer.wrap(object).getChar(CLASS_NAME_OFFSET - 2);
      return Optional.of(new String(object, CLASS_NAME_OFFSET, length, StandardCharsets.UTF_8));
    }

    @Override
    public Router bind(Binding binding) {
      var grouping = Utils.thriftDeserialize(org.apache.storm.generated.Grouping.class, thrift);
      return new CustomRouter(
          grouping.is_set_custom_object()
              ? (CustomStreamGrouping) Thrift.instantiateJavaObject(grouping.get_custom_object())
              : Utils.javaDeserialize(grouping.get_custom_serialized(), CustomStreamGrouping.class),
          binding);
    }
  }
}
