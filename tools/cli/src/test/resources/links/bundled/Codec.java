package org.absent;

public final class Codec {
  public static final class Required {}

  public static final class Probed {}
}
