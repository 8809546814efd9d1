package dev.landfall.cli.internal.drpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.cli.internal.http.Request;
import dev.landfall.cli.internal.http.Response;
import dev.landfall.cli.internal.http.WebServer;
import dev.landfall.internal.drpc.DrpcService;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.thrift.TException;

/**
 * Storm's three forms of a request: a POST to {@code /drpc/FUNCTION}, and a GET of that or of
 * {@code /drpc/FUNCTION/ARGS}.
 */
final class DrpcOverHttp implements WebServer.Handler {
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([\\w-]+)");

  /** Room for the rest of the frame in which a spout fetches the request. */
  private static final int THRIFT_BYTES = 128;

  private final DrpcService service;
  private final int maxBytes;

  DrpcOverHttp(DrpcService service, int maxBytes) {
    this.service = service;
    this.maxBytes = maxBytes - THRIFT_BYTES;
  }

  @Override
  public Response answer(Request request) throws IOException {
    List<String> path = request.path();
    if (path.size() < 2 || path.size() > 3 || !path.get(0).equals("drpc")) {
      return Response.jsonError(
          404, "404 Not Found", "Ask for /drpc/FUNCTION or /drpc/FUNCTION/ARGS.");
    }
    Optional<String> arguments;
    if (request.method().equals("GET")) {
      arguments = Optional.of(path.size() == 3 ? path.get(2) : "");
    } else if (request.method().equals("POST") && path.size() == 2) {
      arguments = request.body(maxBytes).map(bytes -> new String(bytes, charsetOf(request)));
    } else {
      return Response.jsonError(
          405, "405 Method Not Allowed", "Use GET, or POST to /drpc/FUNCTION.");
    }
    return arguments
        .filter(text -> text.getBytes(UTF_8).length <= maxBytes)
        .map(text -> execute(path.get(1), text))
        .orElseGet(
            () ->
                Response.jsonError(
                    413,
                    "413 Content Too Large",
                    "The request has over %d bytes. Send less, or raise %s."
                        .formatted(maxBytes, Config.DRPC_MAX_BUFFER_SIZE)));
  }

  private Response execute(String function, String arguments) {
    try {
      return new Response(200, "text/plain", service.execute(function, arguments));
    } catch (DRPCExecutionException e) {
      return Response.jsonError(
          statusOf(e), e.is_set_type() ? e.get_type().name() : "Internal Error", e.get_msg());
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int statusOf(DRPCExecutionException failure) {
    return switch (requireNonNullElse(failure.get_type(), DRPCExceptionType.INTERNAL_ERROR)) {
      case FAILED_REQUEST -> 400;
      case SERVER_SHUTDOWN -> 503;
      case SERVER_TIMEOUT -> 504;
      case INTERNAL_ERROR -> DrpcService.QUEUE_IS_FULL.equals(failure.get_msg()) ? 503 : 500;
    };
  }

  private static Charset charsetOf(Request request) {
    return request
        .header("Content-Type")
        .map(CHARSET::matcher)
        .filter(Matcher::find)
        .map(named -> Charset.forName(named.group(1)))
        .orElse(UTF_8);
  }
}
