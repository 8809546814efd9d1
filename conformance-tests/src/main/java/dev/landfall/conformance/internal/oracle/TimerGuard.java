package dev.landfall.conformance.internal.oracle;

import java.security.Permission;
import java.util.stream.Stream;

/**
 * Keeps a race of Storm's from ending the oracle. A worker's timer that fires while the worker
 * shuts down finds itself closed, and exits the process, which in local mode holds all topologies.
 */
@SuppressWarnings("removal") // Java 17 has no other way to refuse an exit.
final class TimerGuard extends SecurityManager {
  private TimerGuard() {}

  static void install() {
    System.setSecurityManager(new TimerGuard());
  }

  @Override
  public void checkExit(int status) {
    if (Stream.of(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getMethodName().contains("mkHaltingTimer"))) {
      throw new SecurityException("A worker's timer ends only itself");
    }
  }

  @Override
  public void checkPermission(Permission permission) {}

  @Override
  public void checkPermission(Permission permission, Object context) {}
}
