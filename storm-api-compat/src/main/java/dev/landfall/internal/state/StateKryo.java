package dev.landfall.internal.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.CompatibleFieldSerializer;
import com.esotericsoftware.kryo.serializers.EnumNameSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;
import org.objenesis.strategy.StdInstantiatorStrategy;

/** Chooses the serializers of {@link StateCodec}. A change here changes the stored format. */
@SuppressWarnings("rawtypes") // Kryo's signatures.
final class StateKryo extends Kryo {
  /**
   * These are nothing but their elements. Others have a comparator, a bound or an order as well.
   */
  private static final Set<Class<?>> PLAIN =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          HashSet.class,
          LinkedHashSet.class,
          HashMap.class);

  private final Kryo ofTopology;
  private int classesMet;

  StateKryo(Map<String, Object> conf, @Nullable TopologyContext context) {
    ofTopology = SerializationFactory.getKryo(conf);
    if (conf.get(Config.TOPOLOGY_STATE_KRYO_REGISTER) instanceof List<?> all) {
      // An entry without a serializer would only give its class an id.
      SerializationFactory.register(
          ofTopology, all.stream().filter(Map.class::isInstance).toList(), conf, true);
    }
    setRegistrationRequired(false);
    setReferences(true);
    setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    if (context != null) {
      WindowSerializers.addTo(this, context);
    }
    // Kryo's own write the size first, which another thread may change.
    addDefaultSerializer(
        ConcurrentLinkedQueue.class,
        new ByCopy<ConcurrentLinkedQueue<?>, ArrayList<?>>(
            ArrayList::new, ConcurrentLinkedQueue::new));
    addDefaultSerializer(
        ConcurrentHashMap.class,
        new ByCopy<ConcurrentHashMap<?, ?>, HashMap<?, ?>>(HashMap::new, ConcurrentHashMap::new));
  }

  int classesMet() {
    return classesMet;
  }

  @Override
  public Registration getRegistration(Class type) {
    if (type.isHidden()) {
      throw new KryoException(
          "It has a lambda, " + type.getName() + ". Make that a class of its own");
    }
    return super.getRegistration(type);
  }

  @Override
  public Serializer getDefaultSerializer(Class type) {
    classesMet++;
    // Kryo's constructor registers the primitives, before this class has its fields.
    Registration own =
        ofTopology == null ? null : ofTopology.getClassResolver().getRegistration(type);
    if (own != null && isUsersChoice(own.getSerializer())) {
      return own.getSerializer();
    }
    return byName(type);
  }

  /** Returns Kryo's serializer, unless that would write the class by position, or not whole. */
  @SuppressWarnings("unchecked") // The tests before the constructors show the types.
  private Serializer byName(Class type) {
    if (type.isEnum()) {
      return new EnumNameSerializer(type);
    }
    if (type.isRecord()) {
      return new RecordByNameSerializer(type);
    }
    Serializer usual = super.getDefaultSerializer(type);
    boolean keepsOnlyElements =
        usual.getClass() == CollectionSerializer.class || usual.getClass() == MapSerializer.class;
    boolean needsJava =
        (keepsOnlyElements && !isMadeOfItsElements(type))
            || EnumSet.class.isAssignableFrom(type)
            || type.getName().startsWith("java.util.ImmutableCollections$");
    return needsJava ? new JavaFormSerializer() : usual;
  }

  /** The fields of the JDK's classes are closed, and differ between its releases. */
  @Override
  protected Serializer newDefaultSerializer(Class type) {
    if (JavaFormSerializer.hasItsOwnForm(type)) {
      return new JavaFormSerializer();
    }
    List<String> names =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(StateKryo::fieldsOf)
            .map(Field::getName)
            .toList();
    var settings = new CompatibleFieldSerializer.CompatibleFieldSerializerConfig();
    settings.setExtendedFieldNames(Set.copyOf(names).size() < names.size());
    return new CompatibleFieldSerializer<>(this, type, settings);
  }

  private static Stream<Field> fieldsOf(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(
            field ->
                (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                    && !field.isSynthetic());
  }

  private static boolean isUsersChoice(Serializer<?> serializer) {
    return serializer instanceof JavaSerializer
        || !serializer
            .getClass()
            .getName()
            .matches(
                "(com\\.esotericsoftware\\.kryo|org\\.apache\\.storm\\.serialization\\.types)\\..*");
  }

  /** Whether an empty one can be made and filled, and then lacks no field of the user's. */
  private static boolean isMadeOfItsElements(Class<?> type) {
    Class<?> each = type;
    while (!each.getModule().isNamed() && fieldsOf(each).findAny().isEmpty()) {
      each = each.getSuperclass();
    }
    return PLAIN.contains(each)
        && Stream.of(type.getConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0);
  }

  private static final class ByCopy<T, C> extends Serializer<T> {
    private final Function<T, C> toCopy;
    private final Function<C, T> fromCopy;

    ByCopy(Function<T, C> toCopy, Function<C, T> fromCopy) {
      this.toCopy = toCopy;
      this.fromCopy = fromCopy;
    }

    @Override
    public void write(Kryo kryo, Output output, T object) {
      kryo.writeClassAndObject(output, toCopy.apply(object));
    }

    @Override
    @SuppressWarnings("unchecked") // It reads what it has written.
    public T read(Kryo kryo, Input input, Class<? extends T> type) {
      return fromCopy.apply((C) kryo.readClassAndObject(input));
    }
  }
}
