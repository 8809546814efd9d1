package dev.landfall.cli.internal.dataflow;

import static java.util.stream.Collectors.toSet;

import dev.landfall.cli.internal.dataflow.Fact.Place;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** Follows values through the instructions of one method, for one list of arguments. */
final class MethodFlow extends Interpreter<FlowValue> {
  /** Knows the size of each instruction's result. */
  private static final BasicInterpreter SIZES = new BasicInterpreter();

  private static final BasicValue ANY = BasicValue.UNINITIALIZED_VALUE;

  /** A rewritten method may need more stack than it declares. */
  private static final int SPARE_STACK = 8;

  private final Execution execution;
  private final Iterator<FlowValue> arguments;

  /** Those of the frame whose instruction is being interpreted. */
  private Changes changes = Changes.NONE;

  private Optional<Execution.Result> result = Optional.empty();

  MethodFlow(Execution execution, List<FlowValue> arguments) {
    super(Opcodes.ASM9);
    this.execution = execution;
    this.arguments = arguments.iterator();
  }

  /** Is empty if the method never returns, or its code is not valid. */
  Optional<Execution.Result> follow(String owner, MethodNode method, Changes before) {
    try {
      new Analyzer<>(this) {
        @Override
        protected Frame<FlowValue> newFrame(int locals, int stack) {
          return new ChangesFrame(locals, stack + SPARE_STACK, before);
        }

        @Override
        protected Frame<FlowValue> newFrame(Frame<? extends FlowValue> frame) {
          return newFrame(method.maxLocals, method.maxStack).init(frame);
        }
      }.analyze(owner, method);
      return result;
    } catch (AnalyzerException e) {
      return Optional.empty();
    }
  }

  @Override
  public @Nullable FlowValue newValue(@Nullable Type type) {
    return Type.VOID_TYPE.equals(type)
        ? null
        : FlowValue.UNKNOWN.sized(type == null ? 1 : type.getSize());
  }

  @Override
  public FlowValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return arguments.next().typed(type);
  }

  @Override
  public FlowValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    int opcode = instruction.getOpcode();
    if (instruction instanceof FieldInsnNode field) {
      return execution.load(Stream.of(staticPlace(field)), changes).typed(Type.getType(field.desc));
    } else if (instruction instanceof TypeInsnNode type) {
      return FlowValue.of(new Fact.Allocation(type)).typed(Type.getObjectType(type.desc));
    } else if (instruction instanceof LdcInsnNode load && load.cst instanceof String text) {
      return FlowValue.of(new Fact.Constant(text));
    } else if (instruction instanceof IntInsnNode push) {
      return FlowValue.of(new Fact.Constant(push.operand));
    } else if (opcode >= Opcodes.ICONST_0 && opcode <= Opcodes.ICONST_5) {
      return FlowValue.of(new Fact.Constant(opcode - Opcodes.ICONST_0));
    }
    return FlowValue.UNKNOWN.sized(SIZES.newOperation(instruction).getSize());
  }

  @Override
  public FlowValue copyOperation(AbstractInsnNode instruction, FlowValue value) {
    return value;
  }

  @Override
  public FlowValue unaryOperation(AbstractInsnNode instruction, FlowValue value)
      throws AnalyzerException {
    return switch (instruction.getOpcode()) {
      case Opcodes.GETFIELD -> getField((FieldInsnNode) instruction, value);
      case Opcodes.PUTSTATIC -> put(List.of(staticPlace((FieldInsnNode) instruction)), value);
      case Opcodes.CHECKCAST -> value.typed(Type.getObjectType(((TypeInsnNode) instruction).desc));
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY -> FlowValue.of(new Fact.Allocation(instruction));
      case Opcodes.IINC -> value.or(FlowValue.of(new Fact.Constant(-1)));
      case Opcodes.ARETURN, Opcodes.MONITORENTER, Opcodes.MONITOREXIT -> value;
      default -> computed(SIZES.unaryOperation(instruction, ANY), List.of(value));
    };
  }

  @Override
  public FlowValue binaryOperation(AbstractInsnNode instruction, FlowValue first, FlowValue second)
      throws AnalyzerException {
    if (instruction instanceof FieldInsnNode field) {
      execution.allocations.store(first, field.name, second);
      // One of a fixed list of plugins may remember its last argument, which is only a cache.
      return put(
          placesOf(field, first)
              .filter(
                  place ->
                      !place.isInside()
                          || first.from().contains(Fact.Input.DATA)
                          || Type.getType(field.desc).getSort() < Type.ARRAY)
              .toList(),
          second);
    }
    FlowValue value =
        computed(SIZES.binaryOperation(instruction, ANY, ANY), List.of(first, second));
    return instruction.getOpcode() == Opcodes.AALOAD
        ? value.or(execution.elementOf(first, changes))
        : value;
  }

  @Override
  public FlowValue ternaryOperation(
      AbstractInsnNode instruction, FlowValue array, FlowValue index, FlowValue value) {
    execution.allocations.store(array, index.constant().orElse(Allocations.ANY), value);
    for (Place place : array.all(Place.class)) {
      changes = execution.store(place, index, value, false, changes);
    }
    return value;
  }

  @Override
  public FlowValue naryOperation(AbstractInsnNode instruction, List<? extends FlowValue> values) {
    if (instruction instanceof MethodInsnNode call) {
      Execution.Result returned = execution.call(call, List.copyOf(values), changes);
      changes = returned.changes();
      return returned.value().typed(Type.getReturnType(call.desc));
    }
    FlowValue made = FlowValue.of(new Fact.Allocation(instruction));
    if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      if (!dynamic.bsm.getOwner().endsWith("LambdaMetafactory")) {
        return FlowValue.computedFrom(execution.use(values))
            .typed(Type.getReturnType(dynamic.desc));
      }
      for (int i = 0; i < values.size(); i++) {
        execution.allocations.store(made, i, values.get(i));
      }
    }
    return made;
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, FlowValue value, FlowValue expected) {
    returns(value);
  }

  @Override
  public FlowValue merge(FlowValue first, FlowValue second) {
    return first.or(second);
  }

  private void returns(FlowValue value) {
    Execution.Result next = new Execution.Result(value, changes);
    result = Optional.of(result.map(next::or).orElse(next));
  }

  private FlowValue computed(@Nullable BasicValue kind, List<FlowValue> operands) {
    return FlowValue.computedFrom(execution.use(operands)).sized(kind == null ? 1 : kind.getSize());
  }

  private FlowValue getField(FieldInsnNode field, FlowValue owner) {
    // What a place holds is not computed from the places on the way to it.
    Set<Fact> inherited =
        owner.from().stream().filter(source -> !owner.is().contains(source)).collect(toSet());
    return execution
        .load(placesOf(field, owner), changes)
        .or(execution.allocations.of(owner).getOrDefault(field.name, FlowValue.UNKNOWN))
        .or(FlowValue.computedFrom(inherited))
        .typed(Type.getType(field.desc));
  }

  private FlowValue put(List<Place> places, FlowValue value) {
    for (Place place : places) {
      if (places.size() == 1 && !place.isInside()) {
        changes = changes.resetting(place);
        if (value.from().isEmpty()) {
          execution.memory.clear(place);
        }
      }
      changes = execution.store(place, FlowValue.UNKNOWN, value, false, changes);
      if (!place.isInside() && execution.memory.assign(place, value)) {
        changes = changes.filling(place);
      }
    }
    return value;
  }

  private Stream<Place> placesOf(FieldInsnNode field, FlowValue owner) {
    return owner.all(Place.class).stream().map(place -> place.field(declarerOf(field), field.name));
  }

  private Place staticPlace(FieldInsnNode field) {
    return Place.COMPONENT.field(declarerOf(field), field.name);
  }

  private String declarerOf(FieldInsnNode field) {
    return execution.code.hierarchy(field.owner).stream()
        .filter(type -> type.fields.stream().anyMatch(each -> each.name.equals(field.name)))
        .map(type -> type.name)
        .findFirst()
        .orElse(field.owner);
  }

  /** Carries the {@link Changes} along each path, beside the variables. */
  private final class ChangesFrame extends Frame<FlowValue> {
    private Changes own;

    ChangesFrame(int locals, int stack, Changes changes) {
      super(locals, stack);
      own = changes;
    }

    @Override
    public Frame<FlowValue> init(Frame<? extends FlowValue> frame) {
      own = ((ChangesFrame) frame).own;
      return super.init(frame);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<FlowValue> interpreter)
        throws AnalyzerException {
      changes = own;
      super.execute(instruction, interpreter);
      own = changes;
      if (instruction.getOpcode() == Opcodes.RETURN) {
        returns(FlowValue.UNKNOWN);
      }
    }

    @Override
    public boolean merge(Frame<? extends FlowValue> frame, Interpreter<FlowValue> interpreter)
        throws AnalyzerException {
      Changes before = own;
      own = own.or(((ChangesFrame) frame).own);
      return super.merge(frame, interpreter) || !own.equals(before);
    }
  }
}
