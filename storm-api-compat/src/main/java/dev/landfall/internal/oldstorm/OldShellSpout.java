package dev.landfall.internal.oldstorm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.multilang.BoltMsg;
import org.apache.storm.multilang.ISerializer;
import org.apache.storm.multilang.JsonSerializer;
import org.apache.storm.multilang.NoOutputException;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.multilang.SpoutMsg;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ReflectionUtils;
import org.apache.storm.utils.Utils;

/**
 * For a subprocess that predates the commands activate and deactivate, and would never answer them.
 */
public class OldShellSpout extends ShellSpout {
  private static final long serialVersionUID = 1L;
  private static final String OWN_SERIALIZER = "landfall.multilang.serializer";

  public OldShellSpout(ShellComponent component) {
    super(component);
  }

  public OldShellSpout(String... command) {
    super(command);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    super.open(
        Utils.merge(
            conf,
            Map.of(
                Config.TOPOLOGY_MULTILANG_SERIALIZER,
                Answering.class.getName(),
                OWN_SERIALIZER,
                requireNonNull(conf.get(Config.TOPOLOGY_MULTILANG_SERIALIZER)))),
        context,
        collector);
  }

  /** Answers those two commands itself, and leaves all else to the topology's serializer. */
  public static final class Answering implements ISerializer {
    private static final long serialVersionUID = 1L;

    private transient OutputStream toProcess = OutputStream.nullOutputStream();
    private transient InputStream fromProcess = InputStream.nullInputStream();
    private ISerializer own = new JsonSerializer();
    private boolean owesSync;

    @Override
    public void initialize(OutputStream toProcess, InputStream fromProcess) {
      this.toProcess = toProcess;
      this.fromProcess = fromProcess;
    }

    @Override
    public Number connect(Map<String, Object> conf, TopologyContext context)
        throws IOException, NoOutputException {
      own = ReflectionUtils.newInstance((String) requireNonNull(conf.get(OWN_SERIALIZER)));
      own.initialize(toProcess, fromProcess);
      return own.connect(conf, context);
    }

    @Override
    public void writeSpoutMsg(SpoutMsg message) throws IOException {
      owesSync = Set.of("activate", "deactivate").contains(message.getCommand());
      if (!owesSync) {
        own.writeSpoutMsg(message);
      }
    }

    @Override
    public ShellMsg readShellMsg() throws IOException, NoOutputException {
      if (!owesSync) {
        return own.readShellMsg();
      }
      ShellMsg sync = new ShellMsg();
      sync.setCommand("sync");
      return sync;
    }

    @Override
    public void writeBoltMsg(BoltMsg message) throws IOException {
      own.writeBoltMsg(message);
    }

    @Override
    public void writeTaskIds(List<Integer> tasks) throws IOException {
      own.writeTaskIds(tasks);
    }
  }
}
