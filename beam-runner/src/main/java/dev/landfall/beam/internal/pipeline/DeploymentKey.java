package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.Deployment;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * How a source finds its {@link Deployment}. A job that starts from a savepoint gets the old job's
 * sources but has its own options, so the deployment travels in those. Savepoints hold this record.
 *
 * @param layout the topology's name and the keys of its tasks, by which the runner has stored state
 */
public record DeploymentKey(String runId, String layout) implements Serializable {
  /** The deployments of a pipeline. Flink's UI shows no list, and so none of their secrets. */
  @Hidden
  public interface Options extends PipelineOptions {
    @Description("Is set by Landfall.")
    @Nullable List<String> getLandfallDeployments();

    void setLandfallDeployments(List<String> deployments);
  }

  private record Entry(DeploymentKey key, Deployment deployment) implements Serializable {}

  static DeploymentKey register(Deployment deployment, String layout, PipelineOptions options) {
    DeploymentKey key = new DeploymentKey(deployment.plan().runId(), layout);
    List<String> all = new ArrayList<>(encodedIn(options));
    all.add(
        0,
        Base64.getEncoder()
            .encodeToString(Utils.gzip(Utils.javaSerialize(new Entry(key, deployment)))));
    options.as(Options.class).setLandfallDeployments(all);
    return key;
  }

  /** Returns the run's own deployment, or else the latest one that can take its place. */
  Deployment find(PipelineOptions options) {
    List<Entry> alike =
        encodedIn(options).stream()
            .map(DeploymentKey::decode)
            .filter(entry -> entry.key().layout().equals(layout))
            .toList();
    if (alike.isEmpty()) {
      throw new IllegalStateException(
          "The job does not have the topology %s. A savepoint needs the same name, tasks and executors, and a pipeline the options that it was created with."
              .formatted(layout));
    }
    return alike.stream()
        .filter(entry -> entry.key().equals(this))
        .findAny()
        .orElse(alike.get(0))
        .deployment();
  }

  /** Storm's own call would look for the classes in Storm's loader, which may not see Beam. */
  private static Entry decode(String text) {
    try (var in =
        new ObjectInputStream(
            new ByteArrayInputStream(Utils.gunzip(Base64.getDecoder().decode(text))))) {
      return (Entry) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("The pipeline's options hold an unreadable topology.", e);
    }
  }

  private static List<String> encodedIn(PipelineOptions options) {
    List<String> all = options.as(Options.class).getLandfallDeployments();
    return all == null ? List.of() : all;
  }
}
