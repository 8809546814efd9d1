package dev.landfall.dist;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BordersIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      core/landfall-storm-api-compat              | org.apache.flink org.apache.beam dev.landfall.flink dev.landfall.beam dev.landfall.cli
      flink/landfall-flink-runner                 | org.apache.beam dev.landfall.beam dev.landfall.cli
      beam/landfall-beam-runner                   | dev.landfall.flink dev.landfall.cli
      core/landfall-local-cluster                 | org.apache.flink org.apache.beam dev.landfall.flink dev.landfall.beam dev.landfall.cli
          cluster/landfall-flink-cluster              | org.apache.beam dev.landfall.cli
          cli/landfall-cli                            | org.apache.flink org.apache.beam dev.landfall.flink dev.landfall.beam
      conformance/landfall-conformance-tests      | dev.landfall.internal dev.landfall.cli dev.landfall.flink dev.landfall.beam
      """)
  void aModuleKeepsAwayFrom(String jar, String packages) throws IOException {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.of(packages.split(" ", -1)).map(name -> name + "..").toArray(String[]::new))
        .check(classesOf(Home.PATH.resolve("lib/" + jar + ".jar")));
  }

  /**
   * Savepoints fix the package of the key's serializer, and the manual fixes that of its interface.
   */
  @Test
  void noPackagesFormACycle() throws IOException {
    List<URL> jars = new ArrayList<>(List.of(urlOf(Home.EXAMPLES)));
    for (String folder : List.of("core", "flink", "beam", "cluster", "cli", "conformance", "rpc")) {
      for (Path jar : Home.lib(folder)) {
        if (jar.getFileName().toString().startsWith("landfall-")) {
          jars.add(urlOf(jar));
        }
      }
    }
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAPackage("dev.landfall.flink.internal.keys"),
            name("dev.landfall.flink.StormKey"))
        .check(new ClassFileImporter().importUrls(jars));
  }

  @Test
  void theCoresMainPathKnowsNothingOfEmbeddingOrNimbus() throws IOException {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..plan", "..routing", "..acking", "..transport", "..executor", "..runtime")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.landfall.internal.embedding",
            "dev.landfall.internal.nimbus",
            "dev.landfall.internal.remote")
        .check(classesOf(Home.PATH.resolve("lib/core/landfall-storm-api-compat.jar")));
  }

  @Test
  void theExamplesArePlainStorm() throws IOException {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..", "org.apache.storm..", "org.jspecify..", "dev.landfall.examples")
        .check(classesOf(Home.EXAMPLES));
  }

  @Test
  void usersGetNoStormServerAndTheOracleNoLandfall() throws IOException {
    assertThat(Home.lib("core"))
        .noneMatch(jar -> jar.getFileName().toString().startsWith("storm-server"));
    assertThat(Home.lib("oracle"))
        .isNotEmpty()
        .noneMatch(jar -> jar.getFileName().toString().startsWith("landfall"));
  }

  private static URL urlOf(Path jar) throws IOException {
    return URI.create("jar:" + jar.toUri() + "!/").toURL();
  }

  private static JavaClasses classesOf(Path path) throws IOException {
    try (var jar = new JarFile(path.toFile())) {
      return new ClassFileImporter().importJar(jar);
    }
  }
}
