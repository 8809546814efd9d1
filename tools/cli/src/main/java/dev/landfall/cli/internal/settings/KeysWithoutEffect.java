package dev.landfall.cli.internal.settings;

import static dev.landfall.cli.internal.settings.Effect.NONE;

import java.util.List;

/**
 * Storm's keys that only its daemons and its own worker act on, and Landfall's that no command
 * reads. No remedy here says to drop a key, because the same conf has to work on the way back to
 * Storm.
 */
final class KeysWithoutEffect {
  static final List<KeyGroup> GROUPS =
      List.of(
          new KeyGroup(
              NONE,
              "There are no layouts any more: on a cluster each worker is one slot and one JVM. Choose the number of slots with topology.workers.",
              "landfall.layout"),
          new KeyGroup(
              NONE,
              "Only a pipeline of Beam's Java API has a back channel, and no command needs one. Keep it for such pipelines.",
              """
              landfall.backchannel.rendezvous landfall.backchannel.bind
              landfall.backchannel.advertise
              """),
          new KeyGroup(
              NONE,
              "A worker is a child process of its TaskManager, with no container of its own. Put what the image has on the TaskManagers.",
              "topology.oci.image"),
          new KeyGroup(
              NONE,
              "Flink places tasks, without Storm's schedulers. Size the TaskManagers and their slots for the load.",
              """
              topology.component.cpu.pcore.percent topology.acker.cpu.pcore.percent
              topology.acker.resources.offheap.memory.mb topology.acker.resources.onheap.memory.mb
              topology.metrics.consumer.cpu.pcore.percent
              topology.metrics.consumer.resources.offheap.memory.mb
              topology.metrics.consumer.resources.onheap.memory.mb topology.scheduler.favored.nodes
              topology.scheduler.strategy topology.scheduler.unfavored.nodes
              topology.ras.acker.executors.per.worker topology.ras.constraint.max.state.search
              topology.ras.constraint.max.time.secs topology.ras.constraints
              topology.ras.one.component.per.worker topology.ras.one.executor.per.worker
              topology.ras.order.executors.by.proximity.needs topology.priority
              topology.spread.components topology.isolate.machines

              storm.scheduler resource.aware.scheduler.constraint.max.state.search
              resource.aware.scheduler.max.topology.scheduling.attempts
              resource.aware.scheduler.priority.strategy resource.aware.scheduler.user.pools
              blacklist.scheduler.assume.supervisor.bad.based.on.bad.slot
              blacklist.scheduler.enable.send.assignment.failures blacklist.scheduler.reporter
              blacklist.scheduler.resume.time.secs blacklist.scheduler.strategy
              blacklist.scheduler.tolerance.count blacklist.scheduler.tolerance.time.secs
              scheduler.config.cache.expiration.secs
              scheduler.config.loader.artifactory.base.directory
              scheduler.config.loader.polltime.secs scheduler.config.loader.timeout.secs
              scheduler.config.loader.uri scheduler.display.resource
              scheduling.timeout.seconds.per.topology isolation.scheduler.machines
              multitenant.scheduler.user.pools
              """),
          new KeyGroup(
              NONE,
              "Jars travel with the job, and the blob store's file system keeps its own copies. Nothing needs to be done.",
              """
              topology.min.replication.count topology.max.replication.wait.time.sec
              storm.blobstore.dependency.jar.upload.chunk.size.bytes
              worker.blob.update.poll.interval.secs
              """),
          new KeyGroup(
              NONE,
              "Landfall sizes its own batches and queues, and the engine carries them. Keep it for the way back to Storm.",
              """
              topology.transfer.batch.size topology.transfer.buffer.size
              topology.producer.batch.size topology.batch.flush.interval.millis
              topology.executor.overflow.limit topology.backpressure.check.millis
              topology.backpressure.enable topology.backpressure.wait.park.microsec
              topology.backpressure.wait.progressive.level1.count
              topology.backpressure.wait.progressive.level2.count
              topology.backpressure.wait.progressive.level3.sleep.millis
              topology.backpressure.wait.strategy topology.bolt.wait.park.microsec
              topology.bolt.wait.progressive.level1.count
              topology.bolt.wait.progressive.level2.count
              topology.bolt.wait.progressive.level3.sleep.millis topology.bolt.wait.strategy
              topology.spout.recvq.skips
              """),
          new KeyGroup(
              NONE,
              "Tuples travel on the engine's network, not on Storm's. Tune and secure Flink's instead.",
              """
              storm.messaging.netty.authentication storm.messaging.netty.buffer.high.watermark
              storm.messaging.netty.buffer.low.watermark storm.messaging.netty.buffer_size
              storm.messaging.netty.client_worker_threads
              storm.messaging.netty.flush.check.interval.ms storm.messaging.netty.flush_timeout_ms
              storm.messaging.netty.max_wait_ms storm.messaging.netty.min_wait_ms
              storm.messaging.netty.server_worker_threads storm.messaging.netty.socket.backlog
              storm.messaging.netty.tls.ciphers storm.messaging.netty.tls.client.keystore.password
              storm.messaging.netty.tls.client.keystore.path
              storm.messaging.netty.tls.client.truststore.password
              storm.messaging.netty.tls.client.truststore.path storm.messaging.netty.tls.enable
              storm.messaging.netty.tls.keystore.password storm.messaging.netty.tls.keystore.path
              storm.messaging.netty.tls.require.open.ssl storm.messaging.netty.tls.ssl.protocols
              storm.messaging.netty.tls.truststore.password
              storm.messaging.netty.tls.truststore.path storm.messaging.netty.transfer.batch.size
              storm.messaging.transport storm.local.mode.zmq
              topology.enable.send.iconnection.metrics topology.serialized.message.size.metrics
              """),
          new KeyGroup(
              NONE,
              "Storm's access control does not apply, and uploaded credentials reach the workers at once. Control access with Flink's security settings.",
              """
              topology.users topology.groups topology.readonly.groups topology.readonly.users
              topology.hdfs.uri task.credentials.poll.secs storm.group.mapping.service
              storm.group.mapping.service.cache.duration.secs storm.group.mapping.service.params
              storm.principal.tolocal storm.auth.simple-white-list.users
              x509.cert.principal.to.local.regex
              """),
          new KeyGroup(
              NONE,
              "There is no event log. Use topology.debug to see tuples.",
              "topology.event.logger.register"),
          new KeyGroup(
              NONE,
              "A worker's log lies beside its TaskManager's, and Flink's UI shows it. Change its form with topology.logging.config.",
              """
              topology.worker.logwriter.childopts
              worker.log.level.reset.poll.secs
              storm.workers.artifacts.dir storm.log.dir storm.log4j2.conf.dir logs.groups logs.users
              """),
          new KeyGroup(
              NONE,
              "Storm 2.8.3 does not read it either. Keep it if you may go back to an older Storm.",
              """
              topology.sleep.spout.wait.strategy.time.ms topology.state.synchronization.timeout.secs
              topology.transactional.id topology.worker.receiver.thread.count
              storm.zookeeper.auth.user storm.zookeeper.auth.password storm.codedistributor.class

              backpressure.disruptor.high.watermark backpressure.disruptor.low.watermark
              backpressure.znode.timeout.secs backpressure.znode.update.freq.secs
              blobstore.superuser nimbus.host nimbus.reassign pacemaker.host
              resource.aware.scheduler.eviction.strategy storm.exhibitor.poll.millis
              storm.exhibitor.poll.uripath storm.exhibitor.port storm.exhibitor.retry.interval
              storm.exhibitor.retry.intervalceiling.millis storm.exhibitor.retry.times
              storm.exhibitor.servers storm.messaging.netty.max_retries
              storm.worker.disruptor.flusher.max.pool.size task.backpressure.poll.secs
              topology.bolts.outgoing.overflow.buffer.enable
              topology.bolts.tuple.timestamp.field.name topology.disruptor.batch.size
              topology.disruptor.batch.timeout.millis topology.disruptor.wait.strategy
              topology.disruptor.wait.timeout.millis topology.executor.send.buffer.size
              topology.receiver.buffer.size ui.http.x-frame-options zmq.hwm zmq.linger.millis
              zmq.threads
              """),
          new KeyGroup(
              NONE,
              "Only Storm's daemons and its own worker read it, and they do not run. Keep it for the way back to Storm.",
              """
              topology.error.throttle.interval.secs topology.max.error.report.per.interval
              topology.version task.heartbeat.frequency.secs
              task.refresh.poll.secs worker.heartbeat.frequency.secs worker.max.timeout.secs
              worker.profiler.childopts worker.profiler.command worker.profiler.enabled
              executor.metrics.frequency.secs num.stat.buckets dev.zookeeper.path

              storm.cgroup.cgexec.cmd storm.cgroup.hierarchy.name
              storm.cgroup.inherit.cpuset.configs storm.cgroup.memory.enforcement.enable
              storm.cgroup.memory.limit.tolerance.margin.mb storm.cgroup.resources
              storm.cluster.metrics.consumer.publish.interval.secs
              storm.cluster.metrics.consumer.register storm.cluster.state.store
              storm.daemon.metrics.reporter.csv.log.dir storm.daemon.metrics.reporter.interval.secs
              storm.daemon.metrics.reporter.plugin.domain
              storm.daemon.metrics.reporter.plugin.duration.unit
              storm.daemon.metrics.reporter.plugin.locale
              storm.daemon.metrics.reporter.plugin.prometheus.basic_auth_password
              storm.daemon.metrics.reporter.plugin.prometheus.basic_auth_user
              storm.daemon.metrics.reporter.plugin.prometheus.endpoint
              storm.daemon.metrics.reporter.plugin.prometheus.job
              storm.daemon.metrics.reporter.plugin.prometheus.scheme
              storm.daemon.metrics.reporter.plugin.prometheus.skip_tls_validation
              storm.daemon.metrics.reporter.plugin.rate.unit storm.daemon.metrics.reporter.plugins
              storm.disable.symlinks storm.health.check.dir storm.health.check.fail.on.timeouts
              storm.health.check.timeout.ms storm.metricprocessor.class storm.metricstore.class
              storm.metricstore.rocksdb.create_if_missing
              storm.metricstore.rocksdb.deletion_period_hours storm.metricstore.rocksdb.location
              storm.metricstore.rocksdb.metadata_string_cache_capacity
              storm.metricstore.rocksdb.retention_hours storm.nimbus.zookeeper.acls.check
              storm.nimbus.zookeeper.acls.fixup storm.oci.allowed.images storm.oci.cgroup.parent
              storm.oci.image storm.oci.image.hdfs.toplevel.dir
              storm.oci.image.tag.to.manifest.plugin storm.oci.layer.mounts.to.keep
              storm.oci.local.or.hdfs.image.tag.to.manifest.plugin.cache.refresh.interval.secs
              storm.oci.local.or.hdfs.image.tag.to.manifest.plugin.hdfs.hash.file
              storm.oci.local.or.hdfs.image.tag.to.manifest.plugin.local.hash.file
              storm.oci.local.or.hdfs.image.tag.to.manifest.plugin.num.manifests.to.cache
              storm.oci.manifest.to.resources.plugin storm.oci.nscd.dir
              storm.oci.readonly.bindmounts storm.oci.readwrite.bindmounts
              storm.oci.resources.local.dir storm.oci.resources.localizer storm.oci.seccomp.profile
              storm.resource.isolation.plugin storm.resource.isolation.plugin.enable
              storm.supervisor.cgroup.rootdir storm.supervisor.hard.memory.limit.multiplier
              storm.supervisor.hard.memory.limit.overage.mb storm.supervisor.low.memory.threshold.mb
              storm.supervisor.medium.memory.grace.period.ms
              storm.supervisor.medium.memory.threshold.mb
              storm.supervisor.memory.limit.tolerance.margin.mb storm.worker.cgroup.cpu.limit
              storm.worker.cgroup.memory.mb.limit storm.worker.min.cpu.pcore.percent
              storm.worker.token.life.time.hours storm.zookeeper.drpcACL storm.zookeeper.root

              nimbus.admins nimbus.admins.groups nimbus.assignments.service.thread.queue.size
              nimbus.assignments.service.threads nimbus.authorizer
              nimbus.autocredential.plugins.classes nimbus.blobstore.class
              nimbus.blobstore.expiration.secs nimbus.childopts nimbus.cleanup.inbox.freq.secs
              nimbus.code.sync.freq.secs nimbus.credential.renewers.classes
              nimbus.credential.renewers.freq.secs nimbus.daemon.user nimbus.daemon.users
              nimbus.executors.perTopology nimbus.file.copy.expiration.secs nimbus.groups
              nimbus.impersonation.acl nimbus.impersonation.authorizer
              nimbus.inbox.jar.expiration.secs nimbus.local.assignments.backend.class
              nimbus.monitor.freq.secs nimbus.queue.size nimbus.scheduler.strategy.class.whitelist
              nimbus.slots.perTopology nimbus.supervisor.timeout.secs nimbus.supervisor.users
              nimbus.task.launch.secs nimbus.task.timeout.secs nimbus.thrift.threads
              nimbus.thrift.tls.server.keystore.password nimbus.thrift.tls.server.keystore.path
              nimbus.thrift.tls.server.only nimbus.thrift.tls.server.truststore.password
              nimbus.thrift.tls.server.truststore.path nimbus.thrift.tls.threads
              nimbus.topology.action.notifier.plugin.class
              nimbus.topology.blobstore.deletion.delay.ms nimbus.topology.validator nimbus.users
              nimbus.worker.heartbeats.recovery.strategy.class

              supervisor.authorizer supervisor.blobstore.class
              supervisor.blobstore.download.max_retries supervisor.blobstore.download.thread.count
              supervisor.childopts supervisor.cpu.capacity supervisor.enable
              supervisor.heartbeat.frequency.secs supervisor.localizer.cache.target.size.mb
              supervisor.localizer.cleanup.interval.ms
              supervisor.memory.capacity.mb
              supervisor.monitor.frequency.secs supervisor.numa.meta supervisor.queue.size
              supervisor.resources.map supervisor.run.worker.as.user supervisor.scheduler.meta
              supervisor.slots.ports supervisor.supervisors supervisor.supervisors.commands
              supervisor.thrift.client.use.tls supervisor.thrift.max_buffer_size
              supervisor.thrift.port supervisor.thrift.socket.timeout.ms supervisor.thrift.threads
              supervisor.thrift.tls.client.auth.required supervisor.thrift.tls.client.cert.path
              supervisor.thrift.tls.client.key.path supervisor.thrift.tls.client.keystore.password
              supervisor.thrift.tls.client.keystore.path
              supervisor.thrift.tls.client.truststore.password
              supervisor.thrift.tls.client.truststore.path
              supervisor.thrift.tls.server.keystore.password
              supervisor.thrift.tls.server.keystore.path
              supervisor.thrift.tls.server.truststore.password
              supervisor.thrift.tls.server.truststore.path supervisor.thrift.transport
              supervisor.worker.default.version supervisor.worker.heartbeats.max.timeout.secs
              supervisor.worker.launcher supervisor.worker.version.classpath.map
              supervisor.worker.version.logwriter.map supervisor.worker.version.main.map

              drpc.authorizer.acl drpc.authorizer.acl.filename
              drpc.authorizer.acl.strict drpc.childopts drpc.disable.http.binding
              drpc.http.creds.plugin drpc.http.filter.params
              drpc.https.enable.ssl.reload drpc.https.key.password drpc.https.keystore.password
              drpc.https.keystore.path drpc.https.keystore.type drpc.https.need.client.auth
              drpc.https.truststore.password drpc.https.truststore.path
              drpc.https.truststore.type drpc.https.want.client.auth

              pacemaker.auth.method pacemaker.base.threads pacemaker.childopts
              pacemaker.client.max.threads pacemaker.kerberos.users pacemaker.max.threads
              pacemaker.port pacemaker.servers pacemaker.thread.timeout
              pacemaker.thrift.message.size.max

              ui.actions.enabled ui.central.logging.url ui.childopts ui.disable.http.binding
              ui.disable.spout.lag.monitoring ui.filter ui.filter.params ui.header.buffer.bytes
              ui.host ui.http.creds.plugin ui.https.enable.ssl.reload ui.https.key.password
              ui.https.keystore.password ui.https.keystore.path ui.https.keystore.type
              ui.https.need.client.auth ui.https.port ui.https.truststore.password
              ui.https.truststore.path ui.https.truststore.type ui.https.want.client.auth
              ui.pagination ui.project.bugtracker.url ui.title ui.users
              logviewer.appender.name logviewer.childopts logviewer.cleanup.age.mins
              logviewer.cleanup.interval.secs logviewer.disable.http.binding logviewer.filter
              logviewer.filter.params logviewer.https.enable.ssl.reload logviewer.https.key.password
              logviewer.https.keystore.password logviewer.https.keystore.path
              logviewer.https.keystore.type logviewer.https.need.client.auth logviewer.https.port
              logviewer.https.truststore.password logviewer.https.truststore.path
              logviewer.https.truststore.type logviewer.https.want.client.auth
              logviewer.max.per.worker.logs.size.mb logviewer.max.sum.worker.logs.size.mb
              logviewer.port
              """));

  private KeysWithoutEffect() {}
}
