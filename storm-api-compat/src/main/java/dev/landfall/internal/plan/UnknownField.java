package dev.landfall.internal.plan;

import org.apache.storm.utils.WrappedInvalidTopologyException;

/** A bolt groups by a field that its sender does not declare. */
public final class UnknownField extends WrappedInvalidTopologyException {
  private static final long serialVersionUID = 1L;

  private final String bolt;

  UnknownField(String bolt, String message) {
    super(message);
    this.bolt = bolt;
  }

  public String bolt() {
    return bolt;
  }
}
