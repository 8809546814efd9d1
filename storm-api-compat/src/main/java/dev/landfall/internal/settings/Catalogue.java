package dev.landfall.internal.settings;

import static dev.landfall.internal.settings.Effect.HONOURED;
import static dev.landfall.internal.settings.Effect.NONE;
import static dev.landfall.internal.settings.Effect.TRANSLATED;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The one list of Storm's settings and their effects. */
final class Catalogue {
  /** {@code keys} may end in a star, which stands for any rest. */
  record Entry(Effect effect, String reason, List<String> keys) {
    Entry(Effect effect, String reason, String keys) {
      this(effect, reason, Stream.of(keys.strip().split("\\s+")).toList());
    }

    boolean has(String key) {
      return keys.stream()
          .anyMatch(
              each ->
                  each.endsWith("*")
                      ? key.startsWith(each.substring(0, each.length() - 1))
                      : key.equals(each));
    }
  }

  /** The first that has a key applies. */
  static final List<Entry> ENTRIES =
      List.of(
          new Entry(
              HONOURED,
              "Nothing changes.",
              """
              storm.id storm.cluster.mode storm.local.hostname storm.meta.serialization.delegate
              storm.topology.submission.notifier.plugin.class topology.name topology.submitter.*
              topology.debug topology.tasks topology.max.task.parallelism topology.max.spout.pending
              topology.message.timeout.secs topology.enable.message.timeouts
              topology.tick.tuple.freq.secs topology.auto.task.hooks
              topology.worker.shared.thread.pool.size topology.disable.loadaware.messaging
              topology.spout.wait.strategy topology.spout.wait.park.microsec

              topology.kryo.register topology.kryo.decorators topology.kryo.factory
              topology.tuple.serializer topology.tuple.serializer.blowfish.key
              topology.skip.missing.kryo.registrations topology.fall.back.on.java.serialization
              topology.testing.always.try.serialize

              topology.multilang.serializer topology.multilang.log.handler
              topology.shellbolt.max.pending topology.subprocess.timeout.secs

              topology.bolts.window.* topology.bolts.late.tuple.stream
              topology.bolts.tuple.timestamp.max.lag.ms topology.bolts.watermark.event.interval.ms
              topology.bolts.message.id.field.name topology.state.provider
              topology.state.provider.config topology.state.checkpoint.interval.ms
              topology.state.kryo.register

              topology.trident.batch.emit.interval.millis topology.spout.max.batch.size
              topology.trident.windowing.cache.tuple.limit transactional.zookeeper.*

              topology.metrics.consumer.register topology.metrics.reporters storm.metrics.reporters
              topology.worker.metrics worker.metrics topology.builtin.metrics.bucket.size.secs
              topology.enable.v2.metrics.tick topology.v2.metrics.tick.interval.seconds

              drpc.servers drpc.port drpc.invocations.port drpc.thrift.transport
              drpc.invocations.thrift.transport drpc.max_buffer_size storm.thrift.transport
              storm.thrift.socket.timeout.ms storm.nimbus.retry.*
              """),
          new Entry(
              TRANSLATED,
              "Workers decide what is local, but are not processes. Choose how they map to slots with landfall.layout.",
              "topology.workers"),
          new Entry(
              TRANSLATED,
              "No acker runs: spouts track their own trees, unless it is 0. Keep it, so that task ids stay.",
              "topology.acker.executors"),
          new Entry(
              TRANSLATED,
              "Senders wait once that many tuples wait for a task, and it sizes the batches. Keep it.",
              "topology.executor.receive.buffer.size"),
          new Entry(
              TRANSLATED,
              "An idle spout waits that long, or until an ack comes. Keep it.",
              "topology.spout.wait.progressive.level3.sleep.millis"),
          new Entry(
              TRANSLATED,
              "Only latencies are sampled, and counts are exact. Keep it.",
              "topology.stats.sample.rate"),
          new Entry(
              TRANSLATED,
              "It applies to the DRPC server of a local run. On a cluster, set it on your DRPC servers.",
              "drpc.request.timeout.secs"),
          new Entry(
              TRANSLATED,
              "Only Trident and your own code use that ZooKeeper. Keep it for them.",
              """
              storm.zookeeper.servers storm.zookeeper.port storm.zookeeper.connection.timeout
              storm.zookeeper.session.timeout storm.zookeeper.retry.* storm.zookeeper.ssl.*
              storm.zookeeper.auth.* storm.zookeeper.topology.auth.* storm.zookeeper.superACL
              """),
          new Entry(
              NONE,
              "Tasks run in the engine's JVMs. Give the TaskManagers those options and that memory.",
              """
              topology.worker.childopts topology.worker.gc.childopts
              topology.worker.logwriter.childopts topology.worker.max.heap.size.mb
              worker.childopts worker.gc.childopts worker.heap.memory.mb java.library.path
              """),
          new Entry(
              NONE,
              "No worker process is started. Name the jars in --jars, and set variables on the TaskManagers.",
              "topology.classpath topology.classpath.beginning topology.environment topology.oci.image"),
          new Entry(
              NONE,
              "Flink places tasks, without Storm's schedulers. Size the TaskManagers and their slots for the load.",
              """
              topology.component.cpu.* topology.component.resources.* topology.acker.cpu.*
              topology.acker.resources.* topology.metrics.consumer.cpu.*
              topology.metrics.consumer.resources.* topology.scheduler.* topology.ras.*
              topology.priority topology.spread.components topology.isolate.machines
              storm.network.topography.plugin resource.aware.* blacklist.scheduler.* scheduler.*
              """),
          new Entry(
              NONE,
              "There is no blob store. Put the files in the jar, or where the tasks can read them.",
              """
              topology.blobstore.map topology.min.replication.count
              topology.max.replication.wait.time.sec blobstore.* storm.blobstore.*
              client.blobstore.class worker.blob.update.poll.interval.secs
              """),
          new Entry(
              NONE,
              "Landfall sizes its own batches and queues, and the engine carries them. Remove it.",
              """
              topology.transfer.* topology.producer.batch.size topology.batch.flush.interval.millis
              topology.executor.overflow.limit topology.backpressure.* topology.bolt.wait.*
              topology.spout.wait.progressive.level1.count topology.spout.recvq.skips
              topology.spout.wait.progressive.level2.count
              """),
          new Entry(
              NONE,
              "Tuples travel on the engine's network, not on Storm's. Tune and secure Flink's instead.",
              """
              storm.messaging.* storm.local.mode.zmq topology.enable.send.iconnection.metrics
              topology.serialized.message.size.metrics
              """),
          new Entry(
              NONE,
              "Shuffle does not prefer the sender's worker. Use localOrShuffle where that matters.",
              "topology.localityaware.*"),
          new Entry(
              NONE,
              "Storm's access control does not apply, and nothing logs tasks in or renews credentials. Use Flink's security settings.",
              """
              topology.auto-credentials topology.users topology.groups topology.readonly.*
              task.credentials.poll.secs storm.doAsUser storm.group.mapping.* storm.hdfs.login.*
              storm.principal.tolocal storm.auth.*
              """),
          new Entry(
              NONE,
              "There is no event log, though its tasks keep their ids. Use topology.debug to see tuples.",
              "topology.eventlogger.executors topology.event.logger.register"),
          new Entry(
              NONE,
              "Tasks write to the engine's log. Configure Log4j on the TaskManagers.",
              """
              topology.logging.* worker.log.level.reset.poll.secs storm.workers.artifacts.dir
              storm.log.dir storm.log4j2.conf.dir logviewer.* logs.*
              """),
          new Entry(
              NONE,
              "Storm 2.8.3 does not read it either. Remove it.",
              """
              topology.sleep.spout.wait.strategy.time.ms topology.state.synchronization.timeout.secs
              topology.transactional.id topology.worker.receiver.thread.count
              """),
          new Entry(
              NONE,
              "Storm's daemons do not run. Remove it, unless a Storm cluster reads the same conf.",
              """
              nimbus.* supervisor.* pacemaker.* ui.* drpc.* task.heartbeat.frequency.secs
              task.refresh.poll.secs worker.heartbeat.frequency.secs worker.max.timeout.secs
              worker.profiler.* executor.metrics.frequency.secs num.stat.buckets dev.zookeeper.path
              topology.version topology.worker.timeout.secs topology.error.throttle.interval.secs
              topology.max.error.report.per.interval topology.worker.nimbus.thrift.client.use.tls
              storm.cgroup.* storm.cluster.state.store storm.cluster.metrics.* storm.daemon.*
              storm.codedistributor.class storm.disable.symlinks storm.health.check.*
              storm.local.dir storm.metricprocessor.* storm.metricstore.* storm.nimbus.* storm.oci.*
              storm.resource.isolation.* storm.scheduler storm.supervisor.* storm.worker.*
              storm.thrift.tls.socket.timeout.ms storm.topology.classpath.beginning.enabled
              storm.topology.metrics.system.reporters storm.zookeeper.root storm.zookeeper.drpcACL
              """));

  private Catalogue() {}

  static Optional<Entry> find(String key) {
    return ENTRIES.stream().filter(entry -> entry.has(key)).findFirst();
  }
}
