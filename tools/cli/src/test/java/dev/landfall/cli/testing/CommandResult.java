package dev.landfall.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** The exit status of a command, and what it has printed. */
public record CommandResult(int status, String out, String err) {
  public CommandResult assertStatus(int expected) {
    assertThat(status).as("status, after%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Asserts that the user got one line with {@code message}, and no stack trace. */
  public void assertRefused(int expectedStatus, String message) {
    assertStatus(expectedStatus);
    assertThat(err).contains(message).hasLineCount(1);
    assertThat(out).doesNotContain("\tat ");
  }
}
