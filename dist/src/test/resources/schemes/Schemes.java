import backtype.storm.spout.MultiScheme;
import backtype.storm.spout.RawScheme;
import backtype.storm.spout.SchemeAsMultiScheme;
import java.util.List;

/** Decodes as the Kafka spouts of Storm 0 did. */
public final class Schemes {
  public static void main(String[] args) {
    MultiScheme scheme = new SchemeAsMultiScheme(new Lengths());
    System.out.println("decoded " + scheme.deserialize(new byte[3]));
    System.exit(0);
  }

  static final class Lengths extends RawScheme {
    @Override
    public List<Object> deserialize(byte[] bytes) {
      return List.of(((byte[]) super.deserialize(bytes).get(0)).length);
    }
  }
}
