package dev.landfall.cli.internal.settings;

import static dev.landfall.cli.internal.settings.Effect.HONOURED;
import static dev.landfall.cli.internal.settings.Effect.TRANSLATED;

import java.util.List;

/**
 * Storm's keys that something reads under Landfall: Landfall itself, or a class of storm-client or
 * of a connector that runs in a task or in the submitting JVM.
 */
final class KeysWithEffect {
  static final List<KeyGroup> GROUPS =
      List.of(
          new KeyGroup(
              HONOURED,
              "Nothing changes.",
              """
              storm.id storm.cluster.mode storm.meta.serialization.delegate
              storm.topology.submission.notifier.plugin.class topology.name
              topology.submitter.principal topology.submitter.user topology.debug topology.tasks
              topology.max.task.parallelism topology.max.spout.pending topology.message.timeout.secs
              topology.enable.message.timeouts topology.tick.tuple.freq.secs
              topology.auto.task.hooks topology.worker.shared.thread.pool.size
              topology.disable.loadaware.messaging topology.spout.wait.strategy
              topology.spout.wait.park.microsec

              topology.kryo.register topology.kryo.decorators topology.kryo.factory
              topology.tuple.serializer topology.tuple.serializer.blowfish.key
              topology.skip.missing.kryo.registrations topology.fall.back.on.java.serialization
              topology.testing.always.try.serialize

              topology.multilang.serializer topology.multilang.log.handler
              topology.shellbolt.max.pending topology.subprocess.timeout.secs

              topology.bolts.window.length.count topology.bolts.window.length.duration.ms
              topology.bolts.window.sliding.interval.count
              topology.bolts.window.sliding.interval.duration.ms topology.bolts.late.tuple.stream
              topology.bolts.tuple.timestamp.max.lag.ms topology.bolts.watermark.event.interval.ms
              topology.bolts.message.id.field.name topology.state.provider
              topology.state.provider.config topology.state.checkpoint.interval.ms
              topology.state.kryo.register

              topology.trident.batch.emit.interval.millis topology.spout.max.batch.size
              topology.trident.windowing.cache.tuple.limit transactional.zookeeper.port
              transactional.zookeeper.root transactional.zookeeper.servers

              topology.metrics.consumer.register topology.metrics.reporters storm.metrics.reporters
              storm.topology.metrics.system.reporters topology.worker.metrics worker.metrics
              topology.builtin.metrics.bucket.size.secs topology.enable.v2.metrics.tick
              topology.v2.metrics.tick.interval.seconds

              drpc.servers drpc.port drpc.invocations.port drpc.thrift.transport
              drpc.invocations.thrift.transport drpc.max_buffer_size storm.thrift.transport
              storm.nimbus.retry.interval.millis storm.nimbus.retry.intervalceiling.millis
              storm.nimbus.retry.times java.security.auth.login.config

              hdfs.config hdfs.keytab.file hdfs.kerberos.principal hbase.keytab.file
              hbase.kerberos.principal storm.keytab.file storm.kerberos.principal avro.serializer
              hdfsspout.archive.dir hdfsspout.badfiles.dir hdfsspout.clocks.insync
              hdfsspout.commit.count hdfsspout.commit.sec hdfsspout.hdfs hdfsspout.ignore.suffix
              hdfsspout.lock.dir hdfsspout.lock.timeout.sec hdfsspout.max.outstanding
              hdfsspout.reader.buffer.bytes hdfsspout.reader.charset hdfsspout.reader.type
              hdfsspout.source.dir
              """),
          new KeyGroup(
              HONOURED,
              "Keep it: it is the timeout of a frozen worker on a cluster, and that of a shell component's subprocess unless topology.subprocess.timeout.secs is set.",
              "supervisor.worker.timeout.secs"),
          new KeyGroup(
              HONOURED,
              "Keep it: the CSV metrics reporter writes under that folder, unless it is given its own.",
              "storm.local.dir"),
          new KeyGroup(
              HONOURED,
              "Keep it: the cgroup metrics look in that folder, on the machine of each task.",
              "storm.cgroup.hierarchy.dir storm.oci.cgroup.root"),
          new KeyGroup(
              HONOURED,
              "Keep it: on a cluster each worker is one JVM, and takes one slot.",
              "topology.workers"),
          new KeyGroup(
              TRANSLATED,
              "No acker runs: spouts track their own trees, unless it is 0. Keep it, so that task ids stay.",
              "topology.acker.executors"),
          new KeyGroup(
              TRANSLATED,
              "There is no event log, but the event loggers take up task ids. Keep it, so that task ids stay.",
              "topology.eventlogger.executors"),
          new KeyGroup(
              TRANSLATED,
              "Senders wait once that many tuples wait for a task, and it sizes the batches. Keep it.",
              "topology.executor.receive.buffer.size"),
          new KeyGroup(
              TRANSLATED,
              "An idle spout waits that long, or until an ack comes. Keep it.",
              "topology.spout.wait.progressive.level3.sleep.millis"),
          new KeyGroup(
              TRANSLATED,
              "An idle spout does not spin, so only a wait strategy of your own reads it. Keep it.",
              """
              topology.spout.wait.progressive.level1.count
              topology.spout.wait.progressive.level2.count
              """),
          new KeyGroup(
              TRANSLATED,
              "Only latencies are sampled, and counts are exact. Keep it.",
              "topology.stats.sample.rate"),
          new KeyGroup(
              TRANSLATED,
              "Shuffle does not prefer the sender's worker, so only a LoadAwareShuffleGrouping that you pass to customGrouping reads it. Use localOrShuffle where locality matters.",
              """
              topology.localityaware.higher.bound topology.localityaware.lower.bound
              storm.network.topography.plugin
              """),
          new KeyGroup(
              TRANSLATED,
              "It applies to 'landfall drpc', and the timeout also to the DRPC server of a local run. Keep it in the storm.yaml of your DRPC servers.",
              """
              drpc.request.timeout.secs drpc.http.port drpc.invocations.threads drpc.queue.size
              drpc.worker.threads
              """),
          new KeyGroup(
              TRANSLATED,
              "'landfall drpc' has no logins and no TLS, and refuses to start with it. Guard its ports with a proxy or a firewall.",
              "drpc.authorizer drpc.http.filter drpc.https.port"),
          new KeyGroup(HONOURED, "Keep it: 'landfall ui' listens on that port.", "ui.port"),
          new KeyGroup(
              TRANSLATED,
              "Only Trident and your own code use that ZooKeeper. Keep it for them.",
              """
              storm.zookeeper.servers storm.zookeeper.port storm.zookeeper.connection.timeout
              storm.zookeeper.session.timeout storm.zookeeper.retry.interval
              storm.zookeeper.retry.intervalceiling.millis storm.zookeeper.retry.times
              storm.zookeeper.ssl.enable storm.zookeeper.ssl.hostnameVerification
              storm.zookeeper.ssl.keystore.password storm.zookeeper.ssl.keystore.path
              storm.zookeeper.ssl.truststore.password storm.zookeeper.ssl.truststore.path
              storm.zookeeper.auth.scheme storm.zookeeper.auth.payload
              storm.zookeeper.topology.auth.payload storm.zookeeper.topology.auth.scheme
              storm.zookeeper.superACL
              """),
          new KeyGroup(
              TRANSLATED,
              "NimbusClient's factory methods reach Landfall, in main and in tasks, so it is read only by a client that your code constructs with a host. Make sure that no such client names the Storm that you leave.",
              """
              nimbus.seeds nimbus.thrift.port nimbus.thrift.transport nimbus.thrift.max_buffer_size
              nimbus.thrift.client.use.tls nimbus.thrift.tls.port nimbus.thrift.tls.transport
              nimbus.thrift.tls.max_buffer_size nimbus.thrift.tls.client.auth.required
              nimbus.thrift.tls.client.cert.path nimbus.thrift.tls.client.key.path
              nimbus.thrift.tls.client.keystore.password nimbus.thrift.tls.client.keystore.path
              nimbus.thrift.tls.client.truststore.password nimbus.thrift.tls.client.truststore.path
              topology.worker.nimbus.thrift.client.use.tls storm.thrift.socket.timeout.ms
              storm.thrift.tls.socket.timeout.ms storm.doAsUser
              """),
          new KeyGroup(
              TRANSLATED,
              "The plugins collect credentials at the submit, and log the workers in with them. No Nimbus fetches or renews any, so run 'landfall upload-credentials' before they expire. AutoHDFS and AutoHBase, which leave the fetching to Nimbus, get none: have those tasks log in with a keytab.",
              """
              topology.auto-credentials ssl.credential.files hdfsCredentialsConfigKeys
              hbaseCredentialsConfigKeys
              """),
          new KeyGroup(
              TRANSLATED,
              "Landfall's blob store is the folder landfall.blobstore.dir, so it is read only by Storm's own blob clients and by HadoopLoginUtil. Keep it for code that uses those.",
              """
              client.blobstore.class blobstore.cleanup.enable blobstore.dir blobstore.hdfs.keytab
              blobstore.hdfs.principal storm.blobstore.acl.validation.enabled
              storm.blobstore.inputstream.buffer.size.bytes storm.blobstore.replication.factor
              storm.hdfs.login.keytab storm.hdfs.login.principal
              """),
          new KeyGroup(
              TRANSLATED,
              "As on Storm, it does not travel with a topology: only the JVM that reads storm.yaml takes its name from it. Expect a task on a cluster to report the name of its machine.",
              "storm.local.hostname"));

  private KeysWithEffect() {}
}
