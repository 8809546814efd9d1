package dev.landfall.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.landfall.cli.testing.TestFiles;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JacksonPatchTest {
  @TempDir Path folder;

  @Test
  void aModuleOfAnotherJacksonFailsOnlyTheMapperWithoutThePatch() throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Module.class.getName()), SimpleModule.class.getName());
    Path original = TestFiles.sourceOf(ObjectMapper.class);
    Path patched = folder.resolve("patched.jar");
    JacksonPatch.write(original, patched);

    assertThatThrownBy(() -> modulesFoundWith(original))
        .rootCause()
        .isInstanceOf(ServiceConfigurationError.class)
        .hasMessageContaining("not a subtype");
    assertThat(modulesFoundWith(patched)).isEmpty();
  }

  /** Has a second copy of Jackson look for modules where only those of the first are. */
  private List<?> modulesFoundWith(Path databind) throws Exception {
    List<URL> jars = new ArrayList<>(List.of(databind.toUri().toURL()));
    for (Class<?> type : List.of(JsonFactory.class, JsonValue.class)) {
      jars.add(TestFiles.sourceOf(type).toUri().toURL());
    }
    try (var job =
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        var cluster =
            new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      return (List<?>)
          job.loadClass(ObjectMapper.class.getName())
              .getMethod("findModules", ClassLoader.class)
              .invoke(null, cluster);
    }
  }
}
