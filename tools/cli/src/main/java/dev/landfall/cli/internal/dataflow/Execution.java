package dev.landfall.cli.internal.dataflow;

import dev.landfall.cli.internal.dataflow.Fact.Allocation;
import dev.landfall.cli.internal.dataflow.Fact.Place;
import dev.landfall.cli.internal.dataflow.MemoryUse.Content;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** One call of a component, followed through all of the topology's own methods that it reaches. */
final class Execution {
  /** Past these limits a method is judged as a library's is, so that any jar is quick to check. */
  private static final int MAX_METHODS = 2000;

  private static final int MAX_DEPTH = 10;
  private static final int MAX_RECEIVERS = 12;

  /** Is reset once the tuple has been acked. */
  private static final Place ACKED = Place.COMPONENT.field("", "(acked)");

  record Result(FlowValue value, Changes changes) {
    Result or(Result other) {
      return new Result(value.or(other.value), changes.or(other.changes));
    }
  }

  private record Target(String owner, MethodNode method) {}

  private record Call(Target target, List<FlowValue> arguments, Changes before) {}

  final ProgramCode code;
  final Allocations allocations = new Allocations();
  final MemoryUse memory = new MemoryUse();
  final Set<EmittedValue> emits = new HashSet<>();

  private final String componentClass;
  private final Map<Call, Optional<Result>> known = new HashMap<>();
  private final Set<Object> running = new HashSet<>();

  Execution(String componentClass, ProgramCode code) {
    this.componentClass = componentClass;
    this.code = code;
  }

  /** The receiver, if there is one, is the first argument. */
  Result call(MethodInsnNode call, List<FlowValue> arguments, Changes before) {
    Stream<Result> ofLambdas =
        call.getOpcode() == Opcodes.INVOKEINTERFACE
            ? callLambda(arguments.get(0), arguments.subList(1, arguments.size()), before).stream()
            : Stream.empty();
    return Stream.concat(
            ofLambdas,
            targetsOf(call, arguments).stream()
                .flatMap(
                    target -> follow(new Call(target, List.copyOf(arguments), before)).stream()))
        .reduce(Result::or)
        .orElseGet(() -> new LibraryCall(this, call, arguments).apply(before));
  }

  /** Is empty if the value is no lambda. The last of {@code given} fills any further parameters. */
  Optional<Result> callLambda(FlowValue lambda, List<FlowValue> given, Changes before) {
    List<Result> results = new ArrayList<>();
    for (Allocation each : lambda.all(Allocation.class)) {
      if (each.site() instanceof InvokeDynamicInsnNode site
          && site.bsmArgs[1] instanceof Handle body
          && body.getTag() != Opcodes.H_NEWINVOKESPECIAL
          && running.add(site)) {
        boolean isStatic = body.getTag() == Opcodes.H_INVOKESTATIC;
        Map<Object, FlowValue> captured = allocations.of(FlowValue.of(each));
        List<FlowValue> arguments = new ArrayList<>();
        for (int i = 0; i < Type.getArgumentCount(body.getDesc()) + (isStatic ? 0 : 1); i++) {
          int index = Math.min(i - captured.size(), given.size() - 1);
          arguments.add(index < 0 ? captured.getOrDefault(i, FlowValue.UNKNOWN) : given.get(index));
        }
        int opcode = isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL;
        results.add(
            call(
                new MethodInsnNode(opcode, body.getOwner(), body.getName(), body.getDesc()),
                arguments,
                before));
        running.remove(site);
      }
    }
    return results.stream().reduce(Result::or);
  }

  /** Returns what the values were computed from, and notes that this has been used. */
  Set<Fact> use(List<? extends FlowValue> values) {
    Set<Fact> sources = new HashSet<>();
    values.forEach(value -> sources.addAll(allocations.deep(value).from()));
    memory.read(sources);
    return sources;
  }

  /** Returns the value that lies in those places. */
  FlowValue load(Stream<Place> places, Changes changes) {
    return places
        .map(
            place ->
                new FlowValue(
                    1, Set.of(place), isFresh(place, changes) ? Set.of() : Set.of(place.whole())))
        .reduce(FlowValue.UNKNOWN, FlowValue::or);
  }

  /**
   * Whether the place holds nothing of an earlier tuple. A helper object often keeps its latest
   * result for its caller to fetch, so there one path that has written it is enough.
   */
  private boolean isFresh(Place place, Changes changes) {
    return changes.isReset(place)
        || (place.fields().size() > 1
            && changes.filled().contains(place.whole())
            && memory.holdsData(place.whole()));
  }

  /** Notes that the tuple itself is acked, and so is no longer replayed if it has been kept. */
  Changes ack(Changes before) {
    before.filled().forEach(memory::ackKeptTuple);
    return before.resetting(ACKED);
  }

  /** Returns an element of an array or a collection. */
  FlowValue elementOf(FlowValue owner, Changes changes) {
    return load(
            owner.all(Place.class).stream()
                .filter(place -> !place.fields().isEmpty())
                .map(Place::inside),
            changes)
        .or(allocations.elementsOf(owner));
  }

  /**
   * Notes that a place gets a value under a key. What depends neither on the tuple nor on the place
   * itself is filled once, or is the same each time.
   *
   * @param accumulates whether the change builds on what is there, as {@code merge} does
   */
  Changes store(Place target, FlowValue key, FlowValue value, boolean accumulates, Changes before) {
    Place place = target.whole();
    FlowValue stored = allocations.deep(value);
    FlowValue keyed = allocations.deep(key);
    boolean counts = accumulates || stored.from().contains(place);
    Content content;
    if (stored.or(keyed).is().contains(Fact.Input.TUPLE)) {
      content = before.isReset(ACKED) ? Content.ACKED_TUPLE : Content.TUPLE;
    } else if (keyed.from().contains(Fact.Input.DATA)) {
      // A count that was read under the tuple's key seems to come from the tuple.
      content = counts ? Content.COUNT_BY_KEY : Content.DATA;
    } else if (stored.from().contains(Fact.Input.DATA)) {
      content = Content.DATA;
    } else if (counts) {
      content = Content.COUNT;
    } else {
      return before;
    }
    memory.change(place, content);
    return before.filling(place);
  }

  private List<Target> targetsOf(MethodInsnNode call, List<FlowValue> arguments) {
    Optional<Target> declared = select(call.owner, call);
    if (call.getOpcode() == Opcodes.INVOKESTATIC
        || call.getOpcode() == Opcodes.INVOKESPECIAL
        || declared
            .filter(target -> (target.method.access & Opcodes.ACC_PRIVATE) != 0)
            .isPresent()) {
      return declared.stream().toList();
    }
    if (arguments.get(0).all(Place.class).equals(List.of(Place.COMPONENT))) {
      return select(componentClass, call).stream().toList();
    }
    if (!code.isOwn(call.owner) && !call.owner.matches("org/apache/storm/.*Bolt")) {
      return List.of();
    }
    // An object that reflection has made is not among the instances.
    return Stream.concat(
            code.instancesOf(call.owner).stream().flatMap(type -> select(type, call).stream()),
            declared.stream())
        .distinct()
        .limit(MAX_RECEIVERS)
        .toList();
  }

  private Optional<Target> select(String type, MethodInsnNode call) {
    return code.hierarchy(type).stream()
        .flatMap(
            owner ->
                owner.methods.stream()
                    .filter(
                        method -> method.name.equals(call.name) && method.desc.equals(call.desc))
                    .map(method -> new Target(owner.name, method)))
        .filter(target -> (target.method.access & Opcodes.ACC_ABSTRACT) == 0)
        .findFirst()
        .filter(target -> code.isOwn(target.owner) && target.method.instructions.size() > 0);
  }

  private Optional<Result> follow(Call call) {
    Optional<Result> result = known.get(call);
    if (result != null) {
      return result;
    }
    if (known.size() >= MAX_METHODS || running.size() >= MAX_DEPTH || !running.add(call.target)) {
      return Optional.empty();
    }
    result =
        new MethodFlow(this, call.arguments)
            .follow(call.target.owner, call.target.method, call.before);
    running.remove(call.target);
    known.put(call, result);
    return result;
  }
}
