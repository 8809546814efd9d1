package dev.landfall.cli.internal.storm;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.launch.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The read calls of a real Storm cluster's Nimbus. Each failure is one message for the user. Thread
 * safe.
 */
public final class StormNimbus implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?");
  private static final int TIMEOUT_MILLIS = 20_000;

  /** A topology holds its serialized components, which may be large. */
  private static final int MAX_ANSWER_BYTES = 100 << 20;

  /** One call to Nimbus. */
  public interface Call<T> {
    T on(Nimbus.Iface nimbus) throws TException, IOException;
  }

  private final String address;
  private final String host;
  private final int port;
  private final Map<String, Object> conf;
  private @Nullable NimbusClient client;

  /**
   * The user's storm.yaml says how to log in. {@code option} is for the message about a wrong
   * address.
   */
  public StormNimbus(String option, String address) {
    this.address = address;
    conf =
        Utils.merge(
            Utils.readStormConfig(),
            Map.of(
                Config.STORM_NIMBUS_RETRY_TIMES,
                0,
                Config.NIMBUS_THRIFT_MAX_BUFFER_SIZE,
                MAX_ANSWER_BYTES));
    Matcher parts = ADDRESS.matcher(address);
    port =
        !parts.matches()
            ? 0
            : parts.group(2) != null
                ? Integer.parseInt(parts.group(2))
                : ObjectReader.getInt(
                    conf.get(
                        usesTls() ? Config.NIMBUS_THRIFT_TLS_PORT : Config.NIMBUS_THRIFT_PORT));
    if (port < 1 || port > Character.MAX_VALUE) {
      throw CommandException.usage(
          Printable.of(
              "%s is \"%s\". Give Nimbus's Thrift address as HOST:PORT, such as nimbus:6627."
                  .formatted(option, address)));
    }
    host = parts.group(1);
  }

  public List<TopologySummary> topologies() {
    // Unlike getTopologySummaries, every release of Storm has this call.
    return ask("getClusterInfo", nimbus -> nimbus.getClusterInfo().get_topologies());
  }

  /**
   * Refuses a name that Storm still lists, in any status, since its workers may still take input.
   */
  public void requireGone(String name) {
    List<TopologySummary> alive;
    try {
      close(); // A main may take long, and the connection may have been cut meanwhile.
      alive = topologies();
    } catch (CommandException e) {
      throw new Engine.Refusal(String.valueOf(e.getMessage()));
    }
    for (TopologySummary each : alive) {
      if (each.get_name().equals(name)) {
        throw new Engine.Refusal(
            "\"%s\" is still %s on the Storm cluster at %s, and two copies would share their input. Run 'storm kill %1$s', and submit again once 'storm list' no longer shows it."
                .formatted(Printable.of(name), each.get_status(), address));
      }
    }
  }

  public Path download(String key, Path target) {
    return ask(
        "the download of " + key,
        nimbus -> {
          String session = nimbus.beginBlobDownload(key).get_session();
          try (OutputStream out = Files.newOutputStream(target)) {
            byte[] chunk;
            do {
              chunk = Utils.toByteArray(nimbus.downloadBlobChunk(session));
              out.write(chunk);
            } while (chunk.length > 0);
          }
          return target;
        });
  }

  /** {@code what} names the call in a message. */
  public synchronized <T> T ask(String what, Call<T> call) {
    try {
      return call.on(connected().getClient());
    } catch (AuthorizationException e) {
      throw failure(
          "has refused " + what,
          e.get_msg(),
          "Run this as a user who may read its topologies, with that cluster's storm.yaml in --config.");
    } catch (NotAliveException | KeyNotFoundException e) {
      throw failure(
          "has nothing for " + what,
          e.getClass().getSimpleName(),
          "If the topology has just been killed, run this again.");
    } catch (TException | RuntimeException e) {
      close();
      throw failure(
          "does not answer " + what,
          String.valueOf(Throwables.getRootCause(e).getMessage()),
          "Give the port of nimbus.thrift.port, and for a secured cluster its storm.yaml in --config.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
      client = null;
    }
  }

  /**
   * Storm's factory methods would give Landfall's own Nimbus, and its builder knows no TLS for a
   * given host.
   */
  @SuppressWarnings("deprecation")
  private NimbusClient connected() throws TTransportException {
    if (client == null) {
      client = new NimbusClient(conf, host, port, TIMEOUT_MILLIS, null, usesTls());
    }
    return client;
  }

  private boolean usesTls() {
    return Boolean.TRUE.equals(conf.get(Config.NIMBUS_THRIFT_CLIENT_USE_TLS));
  }

  private CommandException failure(String what, String detail, String remedy) {
    return CommandException.failure(
        Printable.of("Nimbus at %s %s (%s). %s".formatted(address, what, detail, remedy)));
  }
}
