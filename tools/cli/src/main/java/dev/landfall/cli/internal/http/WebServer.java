package dev.landfall.cli.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The JDK's HTTP server, with limits on its threads and on slow clients. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

  /** No answer may load anything from elsewhere, or run a script of its own text. */
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

  private static final int WAITING_REQUESTS = 256;

  /** Is called on many threads at once. */
  public interface Handler {
    Response answer(Request request) throws IOException;
  }

  private final HttpServer server;
  private final ThreadPoolExecutor threads;

  public WebServer(InetSocketAddress address, int maxThreads, Handler handler) throws IOException {
    // The server has only these settings, and reads them once for the JVM.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "30");
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(address, 0);
    threads =
        new ThreadPoolExecutor(
            maxThreads,
            maxThreads,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(WAITING_REQUESTS));
    threads.allowCoreThreadTimeOut(true);
    server.setExecutor(threads);
    server.createContext("/", exchange -> serve(exchange, handler));
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static void serve(HttpExchange exchange, Handler handler) throws IOException {
    try (exchange) {
      // Until the body has been read, the limit on slow clients runs, and would cut off a slow
      // answer.
      if (!exchange.getRequestMethod().equals("POST")) {
        exchange.getRequestBody().close();
      }
      Response response = answer(new Request(exchange), handler);
      byte[] body =
          exchange.getRequestMethod().equals("HEAD")
              ? new byte[0]
              : response.body().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", response.type() + "; charset=utf-8");
      exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Response answer(Request request, Handler handler) throws IOException {
    try {
      return handler.answer(request);
    } catch (IllegalArgumentException e) {
      return Response.jsonError(400, "400 Bad Request", String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("A request has failed", e);
      return Response.jsonError(
          500, "500 Server Error", "The request has failed. The server's log has the cause.");
    }
  }
}
