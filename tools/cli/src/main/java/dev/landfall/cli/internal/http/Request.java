package dev.landfall.cli.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A request, with its path and query decoded. The methods throw {@link IllegalArgumentException}
 * for a malformed one.
 */
public final class Request {
  private final HttpExchange exchange;

  Request(HttpExchange exchange) {
    this.exchange = exchange;
  }

  public String method() {
    return exchange.getRequestMethod();
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
  }

  /** Returns the path's segments, in which an encoded slash is text. */
  public List<String> path() {
    return Stream.of(exchange.getRequestURI().getRawPath().split("/", -1))
        .filter(segment -> !segment.isEmpty())
        .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
        .toList();
  }

  public Optional<String> parameter(String name) {
    return Stream.of(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }

  /** Is empty if the body has more than {@code maxBytes}, of which it then reads no more. */
  public Optional<byte[]> body(int maxBytes) throws IOException {
    byte[] bytes = exchange.getRequestBody().readNBytes(maxBytes);
    return exchange.getRequestBody().read() < 0 ? Optional.of(bytes) : Optional.empty();
  }
}
