package dev.landfall.cli.internal.dataflow;

import static java.util.stream.Collectors.toSet;

import dev.landfall.cli.internal.dataflow.Fact.Place;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.storm.utils.Utils;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Judges a call whose code is not followed, by its class and its name. */
final class LibraryCall {
  private static final Pattern STORES =
      Pattern.compile(
          "(add|put|offer|record|update|insert)(?!\\w*Listener)([A-Z]\\w*)?|push|append|set|replace");
  private static final Pattern ACCUMULATES =
      Pattern.compile(
          "merge|compute(IfPresent)?|(increment|decrement|accumulate|adjust|getAnd)\\w*|addAndGet|addTo");
  private static final Pattern GIVES_ELEMENTS =
      Pattern.compile(
          "get(OrDefault|Value|Key|First|Last)?|(compute|peek|poll|putIfAbsent|merge|remove|first|last|floor|ceiling|next)\\w*|values|(entry|key)Set|(list)?[iI]terator|stream|filter|row|column");

  /** Values that never change, tools that keep nothing for long, and what only observes. */
  private static final Pattern HOLDS_NOTHING =
      Pattern.compile(
          "java/(lang/String|math/.*|time/.*|text/.*|security/.*|util/function/.*|util/\\w*Calendar)|javax/crypto/.*|org/(joda|slf4j)/.*|(?i).*(log4j|/logging/|metric|prometheus|statsd|cache).*");

  /** What is put into these leaves the worker. */
  private static final Pattern LEADS_OUTSIDE =
      Pattern.compile(
          "(org/apache/(storm/state|hadoop|solr)|org/(elasticsearch|opensearch|influxdb)|com/(mongodb|amazonaws|datastax|azure|microsoft|google/cloud)|software/amazon|redis|io/lettuce)/.*|.*(Client|Connection|Template|Session|Producer|Writer|Dao|Repository|Service|Commands|Pool|Collector|Context)");

  private final Execution execution;
  private final MethodInsnNode call;
  private final FlowValue receiver;
  private final List<FlowValue> arguments;

  LibraryCall(Execution execution, MethodInsnNode call, List<FlowValue> all) {
    this.execution = execution;
    this.call = call;
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    receiver = isStatic ? FlowValue.UNKNOWN : all.get(0);
    arguments = all.subList(isStatic ? 0 : 1, all.size());
  }

  Execution.Result apply(Changes before) {
    if (receiver.is().contains(Fact.Input.TUPLE) && call.owner.startsWith("org/apache/storm/")) {
      return new Execution.Result(readTuple(), before);
    }
    if (call.name.matches("clear|reset|setLength")) {
      return new Execution.Result(FlowValue.UNKNOWN, clear(before));
    }
    if (call.name.equals("requireNonNull")
        || (call.name.equals("asList") && arguments.size() == 1)) {
      return new Execution.Result(arguments.get(0), before);
    }
    FlowValue element = execution.elementOf(receiver, before);
    Set<Fact> given = execution.use(arguments);
    FlowValue value =
        FlowValue.computedFrom(FlowValue.union(given, execution.use(List.of(receiver))));
    Changes changes = before;
    // A library that is handed a lambda is taken to call it, with the receiver's elements.
    FlowValue produced = FlowValue.UNKNOWN;
    for (FlowValue argument : arguments) {
      Optional<Execution.Result> result =
          execution.callLambda(
              argument, List.of(element.or(FlowValue.computedFrom(receiver.from()))), changes);
      changes = result.map(Execution.Result::changes).map(changes::or).orElse(changes);
      produced = result.map(Execution.Result::value).map(produced::or).orElse(produced);
    }
    value = value.or(FlowValue.computedFrom(produced.from()));
    if (HOLDS_NOTHING.matcher(call.owner).matches()) {
      return new Execution.Result(value, changes);
    }
    if (call.owner.endsWith("OutputCollector") && call.name.startsWith("emit")) {
      noteEmit();
    }
    if (call.name.equals("ack")
        && arguments.stream().anyMatch(each -> each.is().contains(Fact.Input.TUPLE))) {
      changes = execution.ack(changes);
    }
    if (leadsOutside()) {
      if (!call.owner.equals("java/io/PrintStream")) {
        execution.memory.publish(given);
      }
      return new Execution.Result(FlowValue.computedFrom(given), changes);
    }
    return new Execution.Result(value.or(resultOf(element, given)), store(changes));
  }

  private FlowValue readTuple() {
    if (call.name.matches("getSource.*|getMessageId|getContext|getFields|size")) {
      return FlowValue.UNKNOWN;
    }
    Optional<Fact> passed =
        switch (call.name) {
          case "getValues" -> Optional.of(new Fact.InputValues());
          case "getValue", "getValueByField" ->
              arguments.get(0).constant().map(Fact.InputField::new);
          default -> Optional.empty();
        };
    return new FlowValue(1, passed.map(Set::of).orElse(Set.of()), Set.of(Fact.Input.DATA));
  }

  private Changes clear(Changes before) {
    List<Place> places = receiver.all(Place.class);
    if (places.size() != 1 || places.get(0).isInside()) {
      return before;
    }
    execution.memory.clear(places.get(0));
    return before.resetting(places.get(0));
  }

  private boolean leadsOutside() {
    return LEADS_OUTSIDE.matcher(call.owner).matches()
        || execution.code.isSubtype(call.owner, "org/apache/storm/state/State")
        || (execution.code.isSubtype(call.owner, "java/lang/AutoCloseable")
            && !call.owner.startsWith("java/util/stream/"));
  }

  /** Returns what the result may be, and notes what a new object holds. */
  private FlowValue resultOf(FlowValue element, Set<Fact> given) {
    Allocations allocations = execution.allocations;
    if (call.name.equals("<init>")) {
      if (call.owner.equals("org/apache/storm/tuple/Values") && arguments.size() == 1) {
        allocations
            .of(arguments.get(0))
            .forEach((index, each) -> allocations.store(receiver, index, each));
      }
      allocations.store(receiver, Allocations.ANY, FlowValue.computedFrom(given));
    } else if (call.name.matches("of|singletonList") && call.owner.startsWith("java/util/")) {
      FlowValue list = FlowValue.of(new Fact.Allocation(call));
      for (int i = 0; i < arguments.size(); i++) {
        allocations.store(list, i, arguments.get(i));
      }
      return list;
    } else if (call.name.equals("append")) {
      return receiver;
    }
    if (GIVES_ELEMENTS.matcher(call.name).matches()) {
      return element;
    }
    return call.name.matches("new[A-Z].*|create")
        ? FlowValue.of(new Fact.Allocation(call))
        : FlowValue.UNKNOWN;
  }

  private Changes store(Changes before) {
    boolean accumulates =
        ACCUMULATES.matcher(call.name).matches()
            || (call.name.equals("add") && call.owner.matches(".*(Adder|Mutable\\w+)"));
    if (!accumulates && !STORES.matcher(call.name).matches()) {
      return before;
    }
    boolean hasKey = arguments.size() > 1 || call.name.startsWith("compute");
    FlowValue key = hasKey ? arguments.get(0) : FlowValue.UNKNOWN;
    FlowValue value =
        arguments.stream().skip(hasKey ? 1 : 0).reduce(FlowValue.UNKNOWN, FlowValue::or);
    execution.allocations.store(receiver, Allocations.ANY, value.or(key));
    Changes changes = before;
    for (Place place : receiver.all(Place.class)) {
      // An element that was looked up by the tuple's data is one of a key.
      FlowValue lookup =
          place.isInside() ? FlowValue.computedFrom(receiver.from()) : FlowValue.UNKNOWN;
      changes = execution.store(place, key.or(lookup), value, accumulates, changes);
    }
    return changes;
  }

  private void noteEmit() {
    List<Type> types = List.of(Type.getArgumentTypes(call.desc));
    int streamAt = types.indexOf(Type.getType(String.class));
    int valuesAt = types.lastIndexOf(Type.getType(List.class));
    if (valuesAt < 0) {
      return;
    }
    Optional<String> stream =
        streamAt < 0
            ? Optional.of(Utils.DEFAULT_STREAM_ID)
            : arguments.get(streamAt).constant().map(String::valueOf);
    FlowValue values = arguments.get(valuesAt);
    if (values.is().contains(new Fact.InputValues())) {
      execution.emits.add(new EmittedValue(stream, OptionalInt.empty(), Set.of(), Set.of()));
    }
    execution
        .allocations
        .of(values)
        .forEach(
            (key, value) -> {
              if (key instanceof Integer position) {
                execution.emits.add(
                    new EmittedValue(
                        stream,
                        OptionalInt.of(position),
                        value.all(Fact.OfClass.class).stream()
                            .map(Fact.OfClass::name)
                            .collect(toSet()),
                        value.all(Fact.InputField.class).stream()
                            .map(Fact.InputField::key)
                            .collect(toSet())));
              }
            });
  }
}
