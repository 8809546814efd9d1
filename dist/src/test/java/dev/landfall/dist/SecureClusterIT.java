package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.dist.programs.Logins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands against a cluster whose REST API needs TLS with a client certificate, and logins
 * against a KDC.
 */
@Tag("full")
@Tag("cluster")
class SecureClusterIT {
  private static final String REALM = "EXAMPLE.COM";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private TestCluster cluster;

  @Test
  void aTopologyLogsInAndKeepsItsUploadedCredentialsThroughARebalance() throws Exception {
    SimpleKdcServer kdc = startKdc();
    try (var secure =
        new TestCluster(
            TestCluster.in(folder)
                .taskManagers(1)
                .slotsPerTaskManager(2)
                .jvmOptions(TestCluster.SKIP_VERIFICATION)
                .yaml(tls()))) {
      cluster = secure;
      TopologyFolder topology = TopologyFolder.in(folder);
      try (Child withoutTls = cluster.landfall("list")) {
        withoutTls.assertExits(1);
        assertThat(withoutTls.err()).contains("the TLS settings in FLINK_CONF_DIR");
      }

      landfall(
          "jar",
          Home.packPrograms(folder.resolve("app.jar")),
          Logins.class.getName(),
          topology.folder(),
          "-c",
          "topology.auto-credentials=[\"org.apache.storm.security.auth.kerberos.AutoTGT\"]",
          "-c",
          "java.security.auth.login.config=" + jaas("StormClient", "alice"),
          "-c",
          "topology.worker.childopts=%s -Djava.security.auth.login.config=%s"
              .formatted(krb5Option(), jaas("Bolt", "service")));
      assertThat(topology.lines("login"))
          .containsExactly(
              "token null beside [TGT]",
              "subject [alice@" + REALM + "]",
              "keytab [service@" + REALM + "]");

      Path file =
          Files.writeString(
              folder.resolve("credentials.properties"), "\uFEFFtoken = fresh-t0ken\r\n");
      landfall(
          "upload-credentials",
          "logins",
          "-f",
          file,
          "-c",
          "java.security.auth.login.config=" + jaas("StormClient", "bob"));
      String[] renewed = {"token fresh-t0ken beside [TGT, token]", "subject [bob@" + REALM + "]"};
      await().untilAsserted(() -> assertThat(topology.lines("login")).endsWith(renewed));

      topology.clear();
      landfall("rebalance", "logins", "-w", 0, "-n", 2);
      await().untilAsserted(() -> assertThat(topology.lines("login")).containsSequence(renewed));
      assertThat(landfall("list")).contains("logins");
      landfall("kill", "logins", "-w", 0);

      assertThat(cluster.logFromStart() + cluster.processes.jobManager().log())
          .contains("The token is *****")
          .doesNotContain("fresh-t0ken");
    } finally {
      kdc.stop();
    }
  }

  private String landfall(String command, Object... arguments) throws Exception {
    String options =
        String.join(" ", Home.QUICK_JVM) + " " + krb5Option() + " -Djava.io.tmpdir=" + folder;
    return cluster
        .landfall(
            List.of("FLINK_CONF_DIR=" + cluster.folder, "STORM_JAR_JVM_OPTS=" + options),
            command,
            arguments)
        .result();
  }

  private String krb5Option() {
    return "-Djava.security.krb5.conf=" + folder.resolve("client-krb5.conf");
  }

  private SimpleKdcServer startKdc() throws Exception {
    int port = Ports.free();
    var kdc = new SimpleKdcServer();
    kdc.setWorkDir(Files.createDirectory(folder.resolve("kdc")).toFile());
    kdc.setKdcRealm(REALM);
    kdc.setKdcHost("127.0.0.1");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(port);
    kdc.init();
    kdc.start();
    for (String user : List.of("alice", "bob", "service")) {
      kdc.createAndExportPrincipals(folder.resolve(user + ".keytab").toFile(), user + "@" + REALM);
    }
    Files.writeString(
        folder.resolve("client-krb5.conf"),
        """
        [libdefaults]
        default_realm = %s
        udp_preference_limit = 1
        forwardable = true
        renewable = true
        renew_lifetime = 1d
        dns_lookup_kdc = false
        [realms]
        %1$s = {
          kdc = 127.0.0.1:%d
        }
        """
            .formatted(REALM, port));
    return kdc;
  }

  private Path jaas(String section, String user) throws IOException {
    return Files.writeString(
        folder.resolve(user + ".jaas"),
        """
        %s { com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true doNotPrompt=true keyTab="%s" principal="%s@%s"; };
        """
            .formatted(section, folder.resolve(user + ".keytab"), user, REALM));
  }

  private String tls() throws Exception {
    Path store = folder.resolve("rest.p12");
    new Child(
            folder,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                store,
                "-storepass",
                "changeit"))
        .result();
    return """
        security.ssl.algorithms: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
        security.ssl.rest:
          enabled: true
          authentication-enabled: true
          keystore: %s
          keystore-password: changeit
          key-password: changeit
          truststore: %1$s
          truststore-password: changeit
        """
        .formatted(store);
  }
}
