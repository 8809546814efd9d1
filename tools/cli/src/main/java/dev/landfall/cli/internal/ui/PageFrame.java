package dev.landfall.cli.internal.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.explain.TopologyPicture;
import dev.landfall.cli.internal.http.Response;
import dev.landfall.cli.internal.report.HtmlTag;
import java.io.IOException;
import java.util.List;
import org.apache.storm.shade.com.google.common.io.Resources;

/**
 * What all pages have: the style, the way back to the overview, and the script that renews them.
 */
final class PageFrame {
  static final String SCRIPT = "refresh.js";

  private static final String FRAME =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      %s
      <style>
      %s</style>
      <script src="%s" defer></script>
      </head>
      <body>
      <nav><a href="./">Landfall</a><span id="stale" role="alert" hidden>This page is out of date: its server does not answer.</span></nav>
      %s
      </body>
      </html>
      """;

  private final String style;
  private final String script;

  PageFrame() throws IOException {
    style = TopologyPicture.style() + resource("ui.css");
    script = resource(SCRIPT);
  }

  Response around(int status, String title, List<HtmlTag> content) {
    return new Response(
        status,
        "text/html",
        FRAME.formatted(
            HtmlTag.of("title", title + " - Landfall"),
            style,
            SCRIPT,
            new HtmlTag("main").add(content)));
  }

  Response script() {
    return new Response(200, "text/javascript", script);
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(requireNonNull(PageFrame.class.getResource(name)), UTF_8);
  }
}
