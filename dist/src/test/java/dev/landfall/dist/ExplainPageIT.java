package dev.landfall.dist;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.dist.programs.Program;
import dev.landfall.dist.programs.Shapes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page of {@code --html} in Chromium. It needs chromium and chromedriver. */
@Tag("full")
class ExplainPageIT {
  private static final String SHAPES = Shapes.class.getName();
  private static final String ODD_KEY = "</p><script>document.title = 'ran'</script>";
  private static final List<String> SECTIONS =
      List.of("fifty", "names", "trident", "groupings", "keys");
  private static final Pattern GOT = Pattern.compile("(?m)^got (\\w+) (\\w+) (\\d+) (-?\\d+)$");

  /** Six edges carry each event once, and the seventh to two tasks. */
  private static final int DELIVERIES = 8 * Shapes.EVENTS;

  @TempDir static Path folder;
  private static Path jar;
  private static Path page;
  private static JsonNode keys;
  private static Browser browser;

  private record Delivery(String from, String to, int task, long number) {}

  @BeforeAll
  static void explain() throws Exception {
    jar = Home.packPrograms(folder.resolve("app.jar"));
    page = folder.resolve("a page.html");
    List<Object> command =
        new ArrayList<>(List.of("explain", "--format", "json", "--html", page, jar, SHAPES));
    command.addAll(SECTIONS);
    for (String key :
        List.of(
            "text=-42",
            "number=long:-42",
            "both=long:-42,-42",
            "pair=long:-42",
            "number=-42",
            Shapes.ODD_NAMES.get(0) + "=" + ODD_KEY)) {
      command.addAll(List.of("--key", key));
    }
    try (Child child = Child.landfall(folder, command.toArray())) {
      browser = new Browser(folder);
      keys =
          new ObjectMapper()
              .readTree(child.result())
              .at("/topologies/" + SECTIONS.indexOf("keys") + "/keys");
    }
  }

  @AfterAll
  static void closeBrowser() throws Exception {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void fiftyComponentsAreLegibleAndNothingOverlaps() throws Exception {
    browser.open(page);

    assertThat(browser.texts(in("fifty", ".node .name"))).hasSize(50).doesNotHaveDuplicates();
    assertThat(browser.texts(in("fifty", ".edge")))
        .hasSameSizeAs(browser.texts(in("fifty", ".edges tbody tr")));
    assertIsLegible();
  }

  @Test
  void theFindingsAreThoseOfCheck() throws Exception {
    JsonNode checked =
        new ObjectMapper()
            .readTree(
                Child.landfall(folder, "check", "--format", "json", jar, SHAPES, "groupings")
                    .result())
            .at("/topologies/0");
    browser.open(page);

    assertThat(browser.texts(in("groupings", ".verdict")))
        .containsExactly(checked.get("verdict").asText());
    assertThat(browser.texts(in("groupings", ".findings td")))
        .isEqualTo(
            checked
                .get("findings")
                .valueStream()
                .flatMap(
                    finding ->
                        Stream.of("severity", "code", "component", "cause", "remedy")
                            .map(field -> finding.get(field).asText("")))
                .toList());
    assertThat(browser.texts(in("groupings", ".node.warning text")))
        .startsWith("events")
        .contains("unbounded-cycle");
  }

  @Test
  void usersNamesAndValuesStayText() throws Exception {
    browser.open(page);

    List<String> names = Shapes.ODD_NAMES.stream().map(Printable::of).toList();
    assertThat(browser.texts(in("names", ".components td:first-child"))).containsAll(names);
    assertThat(browser.texts(in("names", ".node title"))).containsAll(names);
    assertThat(browser.texts(in("names", ".node .name")))
        .containsAll(names.subList(0, 4))
        .contains("WWWWWWWWWWWWWWW…WWWWWWWWW-last");
    assertThat(browser.texts(in("names", ".key"))).singleElement().asString().contains(ODD_KEY);
    assertThat(browser.texts("script, img, b")).isEmpty();
  }

  @Test
  void itLoadsNothingAndLinksOnlyToItself() throws Exception {
    browser.open(page);

    assertThat(browser.console()).isEmpty();
    assertThat(browser.texts("[src], link, object, iframe")).isEmpty();
    assertThat(
            browser.strings(
                "return all('[href]').map(a => !!document.getElementById(a.getAttribute('href').slice(1)))"))
        .containsOnly("true");
  }

  @Test
  void aComponentLeadsToItsRowAndThePictureFitsOnRequest() throws Exception {
    browser.open(page);
    String height = "return [all('svg')[0].getBoundingClientRect().height <= innerHeight]";

    assertThat(browser.strings(height)).containsExactly("false");
    browser.click(in("fifty", ".fit summary"));
    assertThat(browser.strings(height)).containsExactly("true");
    browser.click(in("trident", ".node.spout"));
    assertThat(browser.texts(":target td:first-child")).containsExactly("$mastercoord-bg0");
  }

  @Test
  void tridentsMarkersAndACyclesWayBackStandApart() throws Exception {
    browser.open(page);

    assertThat(browser.texts(in("trident", ".edge.control text")))
        .containsOnly("$batch", "$success", "$commit");
    assertThat(browser.texts(in("trident", ".edge:not(.control) .plain")))
        .containsExactly("custom(IdentityGrouping)", "fields(word)", "custom(GlobalGrouping)");
    assertThat(browser.texts(in("groupings", ".edge.back title")))
        .map(title -> title.substring(0, title.indexOf('.')))
        .containsExactlyInAnyOrder("retry to retry", "call to retry");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aRunsPageAndTheKeysAgreeWithWhatTheBoltsGot(String engine) throws Exception {
    Path ran = Files.writeString(folder.resolve(engine + ".html"), "an earlier page");
    List<Delivery> deliveries;
    try (Child child =
        Child.landfall(
            folder,
            "local",
            "--engine",
            engine,
            "--local-ttl",
            600,
            "--html",
            ran,
            jar,
            SHAPES,
            "keys")) {
      await().atMost(Duration.ofMinutes(5)).until(() -> deliveries(child).size() >= DELIVERIES);
      child.terminate();
      child.assertExits(143);
      deliveries = deliveries(child);
    }

    assertThat(deliveries).hasSize(DELIVERIES);
    assertThat(keys).hasSize(5);
    for (int i = 0; i < 4; i++) {
      assertThat(tasksOf(keys.get(i))).isEqualTo(receivers(deliveries, keys.get(i)));
    }
    assertThat(tasksOf(keys.get(3))).as("a partial key").hasSize(2);
    assertThat(tasksOf(keys.get(4)))
        .as("a string where the tuples have a long")
        .isNotEqualTo(receivers(deliveries, keys.get(4)));

    browser.open(ran);
    assertThat(browser.texts(".run")).singleElement().asString().startsWith("ran on " + engine);
    assertThat(
            browser.strings(
                """
                return all('.edges tbody tr').flatMap(row => all('.share', row).map(share =>
                    [row.cells[0], row.cells[1], share.firstChild, share.lastChild]
                        .map(each => each.innerText).join(' ')))
                    .filter(line => !line.endsWith(' 0'))
                """))
        .containsExactlyInAnyOrderElementsOf(
            deliveries.stream()
                .collect(
                    groupingBy(got -> got.from + " " + got.to + " task " + got.task, counting()))
                .entrySet()
                .stream()
                .map(count -> count.getKey() + " " + count.getValue())
                .toList());
    assertThat(browser.texts(".edge.skewed > title"))
        .map(title -> title.substring(0, title.indexOf('.')))
        .containsExactlyInAnyOrder(
            "even to text", "even to number", "even to both", "events to pair");
    assertThat(browser.texts(".edge.skewed .alert"))
        .anyMatch(alert -> alert.startsWith("task " + tasksOf(keys.get(0)).get(0) + ": "));
    assertIsLegible();
  }

  @Test
  void aRunThatFailsStillGetsItsPage() throws Exception {
    Path failed = folder.resolve("failed.html");
    try (Child child =
        Child.landfall(
            folder,
            "local",
            "--local-ttl",
            600,
            "--html",
            failed,
            jar,
            Program.class.getName(),
            "throw")) {
      child.assertExits(1);
      assertThat(child.err()).containsOnlyOnce("landfall: wrote " + failed);
    }

    browser.open(failed);
    assertThat(browser.texts(".run")).containsExactly("failed on flink");
    assertThat(browser.texts(".edge text")).containsExactly("shuffle", "1 tuple");
  }

  /** Measures the open page as the browser has drawn it. */
  private static void assertIsLegible() throws Exception {
    assertThat(
            browser.strings(
                """
                const faults = [];
                const rect = each => each.getBoundingClientRect();
                const name = each => each.closest('a').firstChild.textContent;
                const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1
                    && a.top < b.bottom - 1 && b.top < a.bottom - 1;
                const holds = (a, b) => a.left <= b.left && b.right <= a.right
                    && a.top <= b.top && b.bottom <= a.bottom;
                for (const svg of all('svg')) {
                  const boxes = all('.box', svg);
                  boxes.forEach((box, i) => {
                    if (!holds(rect(svg), rect(box))) faults.push('cut off: ' + name(box));
                    for (const other of boxes.slice(i + 1)) {
                      if (meet(rect(box), rect(other))) faults.push(name(box) + ' on ' + name(other));
                    }
                    for (const text of all('text', box.parentNode)) {
                      if (!holds(rect(box), rect(text))) faults.push('sticks out: ' + text.textContent);
                      const pixels = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
                      if (pixels < 9) faults.push('tiny: ' + text.textContent);
                    }
                  });
                }
                if (document.documentElement.scrollWidth > innerWidth) faults.push('the page is too wide');
                return faults;
                """))
        .isEmpty();
  }

  private static String in(String topology, String selector) {
    return "section:nth-of-type(" + (SECTIONS.indexOf(topology) + 1) + ") " + selector;
  }

  private static List<Delivery> deliveries(Child child) throws Exception {
    return GOT.matcher(child.out())
        .results()
        .map(
            got ->
                new Delivery(
                    got.group(1),
                    got.group(2),
                    Integer.parseInt(got.group(3)),
                    Long.parseLong(got.group(4))))
        .toList();
  }

  private static List<Integer> tasksOf(JsonNode answer) {
    return answer.get("tasks").valueStream().map(JsonNode::asInt).toList();
  }

  private static List<Integer> receivers(List<Delivery> deliveries, JsonNode answer) {
    return deliveries.stream()
        .filter(got -> got.number == -42 && got.to.equals(answer.get("component").asText()))
        .map(Delivery::task)
        .distinct()
        .sorted()
        .toList();
  }
}
