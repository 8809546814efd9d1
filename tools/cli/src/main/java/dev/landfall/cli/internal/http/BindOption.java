package dev.landfall.cli.internal.http;

import dev.landfall.cli.internal.process.CommandException;
import java.net.InetSocketAddress;
import org.apache.storm.shade.com.google.common.base.Throwables;
import picocli.CommandLine.Option;

/** The option {@code --bind}. */
public final class BindOption {
  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description =
          "Listens there and not on 127.0.0.1. Whoever can reach that address is served, with no login.")
  String host = "127.0.0.1";

  public InetSocketAddress at(int port) {
    if (port < 0 || port > 0xffff) {
      throw CommandException.usage(
          "There is no port %d. Give one from 1 to 65535, or 0 for any free one.".formatted(port));
    }
    InetSocketAddress address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw CommandException.usage(
          "The address \"%s\" is not known. Give --bind one of this machine's.".formatted(host));
    }
    return address;
  }

  /** {@code setting} is where the user can choose another port. */
  public static CommandException cannotListen(
      InetSocketAddress address, Throwable cause, String setting) {
    return CommandException.failure(
        "Cannot listen on %s:%d (%s). End what uses that port, or choose another with %s."
            .formatted(
                address.getHostString(),
                address.getPort(),
                Throwables.getRootCause(cause).getMessage(),
                setting));
  }
}
