package dev.landfall.cli.internal.oldjars;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClassFilesTest {
  @Test
  void aClassIsDamagedAtEveryLengthButItsOwn() throws IOException {
    byte[] searchAll = sample();

    assertThat(
            IntStream.rangeClosed(0, searchAll.length + 1)
                .filter(length -> !ClassFiles.isDamaged(Arrays.copyOf(searchAll, length))))
        .containsExactly(searchAll.length);
  }

  @Test
  void aClassOfAJavaThatAsmDoesNotKnowIsNotDamaged() throws IOException {
    byte[] future = sample();
    future[7] = 120;

    assertThat(ClassFiles.isDamaged(future)).isFalse();
  }

  private static byte[] sample() throws IOException {
    try (InputStream in = LinkError.class.getResourceAsStream("LinkError.class")) {
      return in.readAllBytes();
    }
  }
}
