package dev.landfall.cluster.internal.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.landfall.cluster.internal.job.Call;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.FlinkRelease;
import dev.landfall.internal.remote.OperatorUids;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.ConfigurationInfo;
import org.apache.flink.runtime.rest.messages.ConfigurationInfoEntry;
import org.apache.flink.runtime.rest.messages.ConversionException;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.EnvironmentInfo;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.JobManagerEnvironmentHeaders;
import org.apache.flink.runtime.rest.messages.MessagePathParameter;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;
import org.apache.flink.runtime.rest.messages.job.coordination.ClientCoordinationHeaders;
import org.apache.flink.runtime.rest.messages.job.coordination.ClientCoordinationMessageParameters;
import org.apache.flink.runtime.rest.messages.job.coordination.ClientCoordinationRequestBody;
import org.apache.flink.runtime.rest.messages.taskmanager.TaskManagersHeaders;
import org.apache.flink.runtime.rest.util.RestMapperUtils;
import org.apache.flink.util.SerializedValue;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.shade.com.google.common.base.Throwables;

/**
 * The cluster's REST API. Each method throws {@link Engine.Unanswered} if the cluster does not
 * answer. Thread safe.
 */
final class RestApi implements AutoCloseable {
  static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Duration FIRST_LIMIT = Duration.ofSeconds(30);
  private static final Duration SAVEPOINT_LIMIT = Duration.ofHours(1);
  private static final Duration UPLOAD_LIMIT = Duration.ofMinutes(10);

  private final RestClusterClient<String> client;
  private final String place;
  private final FlinkRelease release;

  RestApi(Configuration settings) {
    place =
        HighAvailabilityMode.isHighAvailabilityModeActivated(settings)
            ? "the leader of " + settings.get(HighAvailabilityOptions.HA_CLUSTER_ID)
            : settings.get(RestOptions.ADDRESS) + ":" + settings.get(RestOptions.PORT);
    // By default the client tries a dead address for a minute.
    Configuration own =
        new Configuration()
            .set(RestOptions.RETRY_MAX_ATTEMPTS, 0)
            .set(RestOptions.CONNECTION_TIMEOUT, Duration.ofSeconds(5));
    own.addAll(settings);
    RestClusterClient<String> opened = null;
    String version;
    try {
      opened = new RestClusterClient<>(own, "cluster");
      client = opened;
      version =
          client.getClusterOverview().get(FIRST_LIMIT.toSeconds(), TimeUnit.SECONDS).getVersion();
    } catch (Exception e) {
      if (opened != null) {
        opened.close();
      }
      throw new Engine.Unanswered(
          "No Flink cluster answers at %s (%s). Start it, or check its REST address and the TLS settings in FLINK_CONF_DIR."
              .formatted(place, rootMessage(e)));
    }
    try {
      release = FlinkRelease.require(version, "The cluster runs");
      requireClientOf(release.major() == FlinkCluster.ownRelease().major());
    } catch (Engine.Refusal e) {
      client.close();
      throw e;
    }
  }

  /**
   * Flink takes a job only from a client of its own minor version. The other requests need the
   * major one.
   */
  void requireSameRelease() {
    requireClientOf(release.equals(FlinkCluster.ownRelease()));
  }

  private void requireClientOf(boolean fits) {
    if (!fits) {
      throw new Engine.Refusal(
          "The cluster runs Flink %s, but this client is Flink %s. Point FLINK_HOME at a Flink %1$s distribution, or use 'landfall package'."
              .formatted(release, FlinkCluster.ownRelease()));
    }
  }

  @Override
  public void close() {
    client.close();
  }

  /** Returns the JobManager's, such as 17. Flink does not tell that of a TaskManager. */
  int javaRelease() {
    EnvironmentInfo info =
        await(
            client.sendRequest(
                JobManagerEnvironmentHeaders.getInstance(),
                EmptyMessageParameters.getInstance(),
                EmptyRequestBody.getInstance()));
    // It has no getters. The text is the JVM's name, vendor, release and build: "… - 17/17.0.15+6".
    String jvm =
        RestMapperUtils.getStrictObjectMapper().valueToTree(info).at("/jvm/version").asText();
    return Integer.parseInt(jvm.replaceFirst("^.* - (?:1\\.)?(\\d+)/.*$", "$1"));
  }

  boolean hasTaskManagers() {
    return await(client.getClusterOverview()).getNumTaskManagersConnected() > 0;
  }

  int freeSlots() {
    return await(client.getClusterOverview()).getNumSlotsAvailable();
  }

  /** {@code slotMegabytes} is the managed memory of each slot. */
  record TaskManager(String id, int slots, int freeSlots, long slotMegabytes, double cores) {}

  List<TaskManager> taskManagers() {
    return await(
            client.sendRequest(
                TaskManagersHeaders.getInstance(),
                EmptyMessageParameters.getInstance(),
                EmptyRequestBody.getInstance()))
        .getTaskManagerInfos()
        .stream()
        .map(
            each -> {
              // The resources have no getters.
              var resources =
                  RestMapperUtils.getStrictObjectMapper().valueToTree(each.getTotalResource());
              return new TaskManager(
                  each.getResourceId().toString(),
                  each.getNumberSlots(),
                  each.getNumberAvailableSlots(),
                  resources.get("managedMemory").asLong() / Math.max(1, each.getNumberSlots()),
                  resources.get("cpuCores").asDouble());
            })
        .toList();
  }

  Map<String, String> settings() {
    ConfigurationInfo entries =
        await(
            client.sendRequest(
                ClusterConfigurationInfoHeaders.getInstance(),
                EmptyMessageParameters.getInstance(),
                EmptyRequestBody.getInstance()));
    return entries.stream()
        .collect(toMap(ConfigurationInfoEntry::getKey, ConfigurationInfoEntry::getValue));
  }

  /** Returns the jobs that have not ended, oldest first. */
  List<JobStatusMessage> jobs() {
    return jobsEver().stream().filter(job -> !job.getJobState().isGloballyTerminalState()).toList();
  }

  /** The same, with the ended ones that Flink still knows. */
  List<JobStatusMessage> jobsEver() {
    return await(client.listJobs()).stream()
        .sorted(Comparator.comparingLong(JobStatusMessage::getStartTime))
        .toList();
  }

  JobStatus status(JobID job) {
    return await(client.getJobStatus(job));
  }

  Collection<JobDetailsInfo.JobVertexDetailsInfo> vertices(JobID job) {
    return await(client.getJobDetails(job)).getJobVertexInfos();
  }

  /**
   * Not from the job's result, which Flink's client can read only if Flink is on the JVM's class
   * path.
   */
  Optional<ErrorInfo> failure(JobID job) {
    var parameters = new JobExceptionsMessageParameters();
    parameters.jobPathParameter.resolve(job);
    return await(
            client.sendRequest(
                JobExceptionsHeaders.getInstance(), parameters, EmptyRequestBody.getInstance()))
        .getExceptionHistory()
        .getEntries()
        .stream()
        .findFirst()
        .map(
            entry ->
                new ErrorInfo(
                    entry.getStacktrace(),
                    (int) TimeUnit.MILLISECONDS.toSeconds(entry.getTimestamp())));
  }

  void submit(PreparedJob job) {
    var unused = await(job.submitTo(client), UPLOAD_LIMIT);
  }

  /** Returns the savepoint's path. */
  String stopWithSavepoint(JobID job, String directory) {
    return await(
        client.stopWithSavepoint(job, false, directory, SavepointFormatType.CANONICAL),
        SAVEPOINT_LIMIT);
  }

  void cancel(JobID job) {
    var unused = await(client.cancel(job));
  }

  /** The client's own method would look for the answer's class in Flink's class loader. */
  byte[] call(JobID job, String operator, byte[] request, Duration limit) {
    var parameters = new ClientCoordinationMessageParameters();
    parameters.jobPathParameter.resolve(job);
    try {
      // Flink 1 takes the operator's id, and has another field for it.
      for (MessagePathParameter<?> parameter : parameters.getPathParameters()) {
        if (!parameter.isResolved()) {
          parameter.resolveFromString(
              release.isFlink1()
                  ? new OperatorID(OperatorUids.hash(operator)).toHexString()
                  : operator);
        }
      }
      var body = new ClientCoordinationRequestBody(new SerializedValue<>(new Call(request)));
      return ((Call)
              await(
                      client.sendRequest(ClientCoordinationHeaders.getInstance(), parameters, body),
                      limit)
                  .getSerializedCoordinationResponse()
                  .deserializeValue(Call.class.getClassLoader()))
          .bytes();
    } catch (IOException | ClassNotFoundException | ConversionException e) {
      throw new IllegalStateException("The job's answer cannot be read", e);
    }
  }

  /** Flink sends a whole stack trace as a message. Its last cause says the most. */
  static String rootMessage(Throwable thrown) {
    Throwable root = Throwables.getRootCause(thrown);
    List<String> lines =
        requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()).lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith("Caused by: "))
        .reduce((first, second) -> second)
        .map(line -> line.substring("Caused by: ".length()))
        .orElse(lines.isEmpty() ? root.toString() : lines.get(0));
  }

  private <T> T await(CompletableFuture<T> answer) {
    return await(answer, LIMIT);
  }

  private <T> T await(CompletableFuture<T> answer, Duration limit) {
    try {
      return answer.orTimeout(limit.toSeconds(), TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new Engine.Unanswered(
          "A request to the cluster at %s has failed (%s). See the JobManager's log, and try again."
              .formatted(place, rootMessage(e)));
    }
  }
}
