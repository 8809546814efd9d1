package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.slf4j.LoggerFactory;

/**
 * A spout that records how it is logged in: by a keytab of its own, by {@code
 * topology.auto-credentials}, and what an {@link ICredentialsListener} is given. The argument is
 * its folder.
 */
public final class Logins {
  private Logins() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new Recorder(args[0]));
    StormSubmitter.submitTopology("logins", Map.of(), builder.createTopology());
  }

  private static final class Recorder extends BaseRichSpout implements ICredentialsListener {
    private final String folder;

    Recorder(String folder) {
      this.folder = folder;
    }

    @Override
    public void setCredentials(Map<String, String> credentials) {
      record(
          "token " + credentials.get("token") + " beside " + new TreeSet<>(credentials.keySet()));
      LoggerFactory.getLogger(Logins.class).error("The token is {}", credentials.get("token"));
      record("subject " + ticketsOf(currentSubject()));
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      try {
        var login = new LoginContext("Bolt");
        login.login();
        record("keytab " + ticketsOf(login.getSubject()));
      } catch (LoginException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void nextTuple() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}

    @SuppressWarnings("removal") // As Hadoop finds its user on Java 17.
    private static Subject currentSubject() {
      return Subject.getSubject(java.security.AccessController.getContext());
    }

    private static List<String> ticketsOf(Subject subject) {
      return subject.getPrivateCredentials(KerberosTicket.class).stream()
          .map(ticket -> ticket.getClient().getName())
          .toList();
    }

    private void record(String line) {
      try {
        Files.writeString(
            Path.of(folder, "login-" + ProcessHandle.current().pid()),
            line + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
