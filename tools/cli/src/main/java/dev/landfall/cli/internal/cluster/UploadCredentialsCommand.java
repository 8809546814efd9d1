package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall upload-credentials}. */
@Command(
    name = "upload-credentials",
    description =
        "Gives a running topology new credentials: those that its topology.auto-credentials collect here, and those given.")
final class UploadCredentialsCommand extends ClusterCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The topology's name.")
  String name = "";

  @Parameters(
      index = "1..*",
      paramLabel = "KEY VALUE",
      description =
          "Credentials. Other users of this machine can see a command line, so prefer -f.")
  List<String> pairs = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A properties file of credentials, in UTF-8.")
  @Nullable Path file;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "USER",
      description = "Fails unless that user owns the topology.")
  @Nullable String owner;

  @Option(
      names = {"-e", "--exception-when-empty"},
      description = "Fails if there are no credentials to upload.")
  boolean needsSome;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    if (pairs.size() % 2 != 0) {
      throw CommandException.usage("A credential lacks its value. Give pairs of key and value.");
    }
    Map<String, String> credentials = collect(nimbus);
    if (file != null) {
      read(file).forEach((key, value) -> credentials.put(key.toString(), value.toString()));
    }
    for (int i = 0; i < pairs.size(); i += 2) {
      credentials.put(pairs.get(i), pairs.get(i + 1));
    }
    if (!credentials.isEmpty()) {
      Credentials upload = new Credentials(credentials);
      upload.set_topoOwner(owner);
      nimbus.uploadNewCredentials(name, upload);
    } else if (needsSome) {
      throw CommandException.failure(
          "There are no credentials to upload. Give some, or set topology.auto-credentials.");
    }
    System.err.printf(
        "landfall: \"%s\" has been given %s%n", name, new TreeSet<>(credentials.keySet()));
  }

  /** The plugins have the topology's conf, but log in with this machine's JAAS file. */
  private Map<String, String> collect(Nimbus.Iface nimbus) throws TException {
    Map<String, Object> own =
        Utils.parseJson(nimbus.getTopologyConf(nimbus.getTopologySummaryByName(name).get_id()));
    own.remove("java.security.auth.login.config");
    Map<String, Object> settings =
        Utils.merge(Utils.merge(Utils.readStormConfig(), own), Utils.readCommandLineOpts());
    Map<String, String> collected = new HashMap<>();
    try {
      ClientAuthUtils.getAutoCredentials(settings)
          .forEach(plugin -> plugin.populateCredentials(collected));
    } catch (RuntimeException | LinkageError e) {
      throw CommandException.failure(
          "A plugin of topology.auto-credentials has failed (%s). See that you are logged in, and that STORM_EXT_CLASSPATH has its jar."
              .formatted(Throwables.getRootCause(e)));
    }
    return collected;
  }

  private static Properties read(Path path) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(path).replaceFirst("^\uFEFF", "")));
    } catch (IOException | IllegalArgumentException e) {
      throw CommandException.usage(
          "%s cannot be read (%s). Give -f a properties file in UTF-8.".formatted(path, e));
    }
    return properties;
  }
}
