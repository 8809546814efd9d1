import backtype.storm.spout.MultiScheme;
import backtype.storm.spout.RawScheme;
import backtype.storm.spout.SchemeAsMultiScheme;
import backtype.storm.spout.ShellSpout;
import backtype.storm.tuple.Fields;
import backtype.storm.utils.Utils;
import java.io.ByteArrayInputStream;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.json.simple.JSONValue;
import storm.trident.operation.builtin.Count;

/** Code for Storm 0.9. Each public method needs one kind of rewriting, and returns its result. */
public final class Probes {
  public static Object coreClass() {
    return new Fields("word").getClass().getName();
  }

  public static Object tridentClass() {
    return new Count().getClass().getName();
  }

  public static Object nameInText() {
    return "backtype.storm.tuple.Values";
  }

  public static Object nameInSentence() {
    return "See backtype.storm.tuple.Values";
  }

  public static Object nameFromFile() throws Exception {
    return Class.forName(String.join(".", "backtype", "storm", "Config")).getName();
  }

  public static Object javaSerialization() {
    return Utils.deserialize(Utils.serialize("tide"));
  }

  @SuppressWarnings("unchecked")
  public static Object serializedLambda() throws Exception {
    byte[] bytes = Utils.serialize((Function<Fields, Integer> & Serializable) Fields::size);
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    return ((Function<Fields, Integer>) copy).apply(new Fields("a", "b"));
  }

  /** Decodes as the Kafka spouts of Storm 0 did. */
  public static Object scheme() {
    MultiScheme scheme = new SchemeAsMultiScheme(new Lengths());
    return scheme.deserialize(new byte[3]);
  }

  public static Object jsonSimple() {
    return JSONValue.parse("7").getClass().getName();
  }

  public static Object shellSpout() {
    return new ShellSpout("true").getClass().getSimpleName();
  }

  static final class Lengths extends RawScheme {
    @Override
    public List<Object> deserialize(byte[] bytes) {
      return List.of(((byte[]) super.deserialize(bytes).get(0)).length);
    }
  }
}
