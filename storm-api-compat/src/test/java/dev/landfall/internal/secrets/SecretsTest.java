package dev.landfall.internal.secrets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"pä$s\\1 w", "pä$s\\1 w\n", "pä$s\\1 w\r\n", "\uFEFFpä$s\\1 w\r\n\r\n"})
  void aFileGivesTheSameSecretHoweverItWasSaved(String saved) throws IOException {
    String reference = "${secret:file:" + Files.writeString(folder.resolve("secret"), saved) + "}";

    Map<String, Object> conf =
        SecretReferences.resolve(
            Map.of(
                "plain",
                reference,
                "nested",
                Map.of("urls", List.of("db://me:" + reference + "@host", 7))));

    assertThat(conf)
        .isEqualTo(
            Map.of(
                "plain",
                "pä$s\\1 w",
                "nested",
                Map.of("urls", List.of("db://me:pä$s\\1 w@host", 7))));
    assertThat(Redaction.apply("login with pä$s\\1 w failed")).isEqualTo("login with ***** failed");
  }

  @Test
  void thePlaceholdersOfKafkaAndFluxStay() {
    Map<String, Object> conf =
        Map.of("kafka", "${env:HOME} ${file:/etc/a:b}", "flux", "${ENV-HOME}");

    assertThat(SecretReferences.resolve(conf)).isEqualTo(conf);
  }

  @ParameterizedTest
  @CsvSource({
    "${secret:env:LANDFALL_NOT_SET}, needs the environment variable LANDFALL_NOT_SET",
    "${secret:file:/no/such/file}, needs the file /no/such/file",
    "${secret:file:/dev/zero}, over 1 MB",
    "${secret:vault:a}, has a malformed reference",
    "${secret:env:OPEN, has a malformed reference"
  })
  void aSecretThatCannotBeHadIsNamed(String reference, String message) {
    assertThatThrownBy(() -> SecretReferences.resolve(Map.of("db.password", reference)))
        .hasMessageContainingAll("The setting db.password", message);
  }

  @Test
  void anErrorKeepsNeitherAPasswordOfTheConfNorACredential() {
    Redaction.hidePasswordsIn(
        Map.of("db", Map.of("password", "hunter22"), "token.field", "sentence"));
    Redaction.hideCredentials(Map.of("key", "first line\nsecond line"));

    assertThat(Redaction.apply("hunter22, second line, sentence"))
        .isEqualTo("*****, *****, sentence");
  }

  @Test
  void aConfIsShownWithoutWhatLooksLikeASecret() {
    Map<String, Object> conf =
        Map.of(
            "db.password",
            123456,
            "kafka",
            Map.of("sasl.jaas.config", "module required", "group.id", "shop"),
            "url",
            "jdbc:mysql://me:p@ss@host/db?password=abc&ssl=true",
            "topology.worker.childopts",
            "-Xmx1g -Djavax.net.ssl.keyStorePassword=abc -Da=b",
            "referred",
            "${secret:env:NAME}",
            "topology.workers",
            2);

    assertThat(Redaction.ofConf(conf))
        .isEqualTo(
            Map.of(
                "db.password", "*****",
                "kafka", Map.of("sasl.jaas.config", "*****", "group.id", "shop"),
                "url", "jdbc:mysql://me:*****@host/db?password=*****&ssl=true",
                "topology.worker.childopts", "-Xmx1g -Djavax.net.ssl.keyStorePassword=***** -Da=b",
                "referred", "${secret:env:NAME}",
                "topology.workers", 2));
  }

  @Test
  void anErrorKeepsNoPasswordThatStoodWithinASetting() {
    Redaction.hidePasswordsIn(
        Map.of(
            "db.url", "jdbc:mysql://me:pw-of-url@host/db?token.field=column",
            "sasl.jaas.config", "module required username=\"me\" password=\"pw-of-jaas\";",
            "fs.s3a.secret.key", "pw-of-s3",
            "db", Map.of("password", 918273)));

    assertThat(Redaction.apply("pw-of-url pw-of-jaas pw-of-s3 918273 column"))
        .isEqualTo("***** ***** ***** ***** column");
  }

  @Test
  void aSecretOfAnyTypeIsMaskedAtAnyDepth() {
    assertThat(
            Redaction.ofConf(
                Map.of(
                    "a",
                    Map.of("password", 1234, "credentials", Map.of("id", "me")),
                    "b",
                    "{password=abc }")))
        .isEqualTo(
            Map.of(
                "a",
                Map.of("password", "*****", "credentials", "*****"),
                "b",
                "{password=***** }"));
  }
}
