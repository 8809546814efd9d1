package dev.landfall.cli.internal.settings;

import static dev.landfall.cli.internal.settings.Effect.HONOURED;
import static dev.landfall.cli.internal.settings.Effect.TRANSLATED;

import java.util.List;

/** The keys that shape a worker's process, and so have an effect only on a cluster. */
final class KeysOfWorkerProcess {
  static final String IN_LOCAL_RUN =
      "A local run starts no worker process, so it applies only on a cluster. Give this JVM its options in STORM_JAR_JVM_OPTS, and more jars in --jars.";

  static final List<KeyGroup> GROUPS =
      List.of(
          new KeyGroup(
              HONOURED,
              "Keep it: on a cluster it applies to each worker's process.",
              """
              topology.worker.childopts topology.worker.gc.childopts worker.childopts
              worker.gc.childopts topology.environment topology.worker.timeout.secs
              supervisor.worker.start.timeout.secs topology.logging.config
              """),
          new KeyGroup(
              HONOURED,
              "Each worker gets the blobs in its directory. Put them into Landfall's store with 'landfall blobstore create', since Storm's is not read.",
              "topology.blobstore.map supervisor.localizer.update.blob.interval.secs"),
          new KeyGroup(
              HONOURED,
              "Make sure that each TaskManager's machine has those paths, since the files do not travel with the job.",
              """
              topology.classpath topology.classpath.beginning
              storm.topology.classpath.beginning.enabled java.library.path
              """),
          new KeyGroup(
              TRANSLATED,
              "It sizes the workers, which take their memory from the managed memory of their slots, but it does not place tasks. Give each slot that much.",
              """
              worker.heap.memory.mb topology.worker.max.heap.size.mb
              topology.component.resources.onheap.memory.mb
              topology.component.resources.offheap.memory.mb topology.component.resources.map
              """),
          new KeyGroup(
              TRANSLATED,
              "A worker that has failed gets that long for its cleanup, and one that is killed gets at least 10 seconds. Keep it.",
              "supervisor.worker.shutdown.sleep.secs"),
          new KeyGroup(
              TRANSLATED,
              "It sets the worker's property logging.sensitivity, but restricts no log. Keep it for code that reads the property.",
              "topology.logging.sensitivity"),
          new KeyGroup(
              TRANSLATED,
              "Workers run on that Java, as Storm's run on their supervisor's JAVA_HOME. Make sure that each TaskManager's machine has it.",
              "landfall.worker.java"));

  private KeysOfWorkerProcess() {}
}
