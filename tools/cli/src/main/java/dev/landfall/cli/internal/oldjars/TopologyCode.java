package dev.landfall.cli.internal.oldjars;

import static java.util.Comparator.comparingInt;

import dev.landfall.cli.internal.dataflow.ProgramCode;
import dev.landfall.internal.plan.Submission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TBase;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The code in the user's jars that one topology can reach. Not thread safe. */
public final class TopologyCode {
  /** The settings from which a worker makes objects by class name. */
  private static final List<String> PLUGINS =
      List.of(
          Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
          Config.TOPOLOGY_METRICS_REPORTERS,
          Config.TOPOLOGY_AUTO_TASK_HOOKS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_STATE_PROVIDER,
          Config.TOPOLOGY_KRYO_DECORATORS,
          Config.TOPOLOGY_KRYO_FACTORY,
          Config.TOPOLOGY_TUPLE_SERIALIZER,
          Config.TOPOLOGY_MULTILANG_SERIALIZER,
          Config.TOPOLOGY_MULTILANG_LOG_HANDLER);

  /** The first two names of a package, or three where many projects share those. */
  private static final Pattern PROJECT =
      Pattern.compile("(org/apache/|com/google/|(com|io)/git(hub|lab)/|[^/]+/)?[^/]+/");

  private static final Pattern RELOCATED =
      Pattern.compile("/(shaded?|shadow|repackaged|relocated|thirdparty|vendor)/");

  private record Plugin(String setting, String name) {}

  /** Where a search starts. Components of the same classes share one. */
  private record Roots(List<Plugin> plugins, List<String> objects, Set<String> lambdaTexts) {}

  private final Submission submission;
  private final Linker linker;
  private final MissingApiRewriter missingApi;
  private final boolean mayRefuse;
  private final SerialNames names;
  private final Map<String, Boolean> owned = new HashMap<>();
  private final Map<Roots, CallGraphSearch> ofComponents = new HashMap<>();
  private final Set<String> ownProjects = new HashSet<>(Set.of("org/apache/storm/"));

  TopologyCode(
      Submission submission,
      String mainClass,
      Linker linker,
      MissingApiRewriter missingApi,
      boolean mayRefuse) {
    this.mayRefuse = mayRefuse;
    this.submission = submission;
    this.missingApi = missingApi;
    this.linker = linker;
    names = SerialNames.in(Utils.thriftSerialize(submission.userTopology()));
    ownProjects.add(projectOf(mainClass.replace('.', '/')));
    names.classes().stream()
        .filter(linker::isUserClass)
        .filter(
            name ->
                linker.hierarchy(name).stream()
                    .anyMatch(type -> type.name.startsWith("org/apache/storm/")))
        .forEach(name -> ownProjects.add(projectOf(name)));
  }

  /**
   * Returns the link errors of all components, hooks and settings together, which may hand each
   * other objects.
   */
  public List<LinkError> linkErrors() {
    return searchAll(true).errors();
  }

  /** Returns the link errors of one of the user's components by itself, with its groupings. */
  public List<LinkError> linkErrors(String component) {
    return of(component).errors();
  }

  public ComponentTraits traits(String component) {
    return ComponentTraits.of(of(component).methods());
  }

  public ProgramCode reachedBy(String component) {
    CallGraphSearch search = of(component);
    return new ProgramCode() {
      @Override
      public List<ClassNode> hierarchy(String type) {
        return linker.hierarchy(type);
      }

      @Override
      public boolean isOwn(String type) {
        // Classes without a package are no library's.
        return (TopologyCode.this.isOwn(type) || !type.contains("/")) && linker.isUserClass(type);
      }

      @Override
      public List<String> instancesOf(String type) {
        return search.instancesOf(type);
      }
    };
  }

  /**
   * Whether the error lies between two libraries in the user's jars, and so is the same on Storm.
   */
  public boolean isBetweenLibraries(LinkError error) {
    String owner = error.target().replaceFirst("\\.[^.(]*(\\(.*)?$", "").replace('.', '/');
    return (error.kind() == LinkError.Kind.METHOD || error.kind() == LinkError.Kind.FIELD)
        && linker.isUserClass(owner)
        && linker.hierarchy(owner).stream()
            .allMatch(
                type -> linker.isUserClass(type.name) || type.name.equals("java/lang/Object"));
  }

  /**
   * Returns why the topology cannot run, if it can reach a damaged class or something that this
   * Storm lacks.
   */
  public Optional<String> firstRefusal() {
    return searchAll(mayRefuse).firstRefusal().map(LinkError::message);
  }

  /**
   * Returns the user's class that needs the newest Java, among those that the tasks are certain to
   * load: the serialized objects, what their code is certain to reach, and the supertypes of both.
   * Of equals it is the first by name. It is empty if the tasks load none of the user's classes.
   */
  public Optional<ClassRelease> newestClass() {
    return Stream.concat(names.classes().stream(), searchAll(true).certainClasses())
        .distinct()
        .filter(linker::isUserClass)
        .flatMap(name -> linker.hierarchy(name).stream())
        .filter(type -> linker.isUserClass(type.name))
        .map(
            type ->
                new ClassRelease(ClassIndex.dotted(type.name), ClassFiles.releaseOf(type.version)))
        .min(comparingInt(ClassRelease::release).reversed().thenComparing(ClassRelease::name));
  }

  private CallGraphSearch searchAll(boolean withObjects) {
    Map<String, Object> conf = submission.conf();
    Stream<Map<String, Object>> others =
        StormCommon.allComponents(submission.userTopology()).values().stream()
            .map(StormCommon::componentConf);
    CallGraphSearch search =
        start(
            rootsOf(
                withObjects ? names : SerialNames.in(new byte[0]),
                Stream.concat(Stream.of(conf), others)));
    if (conf.get(Config.TOPOLOGY_KRYO_REGISTER) instanceof Map<?, ?> registrations
        && !Boolean.TRUE.equals(conf.get(Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS))) {
      classNames(List.copyOf(registrations.keySet()))
          .forEach(name -> search.load(Config.TOPOLOGY_KRYO_REGISTER, name));
      registrations.values().stream()
          .flatMap(TopologyCode::classNames)
          .forEach(name -> search.construct(Config.TOPOLOGY_KRYO_REGISTER, name));
    }
    return search;
  }

  private CallGraphSearch of(String id) {
    StormTopology topology = submission.userTopology();
    TBase<?, ?> component =
        topology.get_spouts().containsKey(id)
            ? topology.get_spouts().get(id)
            : topology.get_bolts().get(id);
    Roots roots =
        rootsOf(
            SerialNames.in(Utils.thriftSerialize(component)),
            Stream.of(StormCommon.componentConf(component)));
    return ofComponents.computeIfAbsent(roots, this::start);
  }

  private Roots rootsOf(SerialNames found, Stream<Map<String, Object>> confs) {
    List<Plugin> plugins = new ArrayList<>();
    confs.forEach(
        conf ->
            PLUGINS.forEach(
                key ->
                    classNames(conf.get(key)).forEach(name -> plugins.add(new Plugin(key, name)))));
    return new Roots(
        plugins,
        // The serialized form also names an object's superclasses, which may be abstract.
        found.classes().stream()
            .filter(linker::isUserClass)
            .filter(name -> (linker.hierarchy(name).get(0).access & Opcodes.ACC_ABSTRACT) == 0)
            .toList(),
        found.hasLambda() ? found.texts() : Set.of());
  }

  private CallGraphSearch start(Roots roots) {
    CallGraphSearch search = new CallGraphSearch(linker, missingApi, this::isOwn);
    roots.plugins.forEach(plugin -> search.construct(plugin.setting, plugin.name));
    roots.objects.forEach(search::instantiate);
    roots.lambdaTexts.forEach(name -> search.callLambdas(name, roots.lambdaTexts));
    return search;
  }

  private boolean isOwn(String name) {
    return owned.computeIfAbsent(
        name, unused -> ownProjects.contains(projectOf(name)) && !RELOCATED.matcher(name).find());
  }

  private static String projectOf(String name) {
    Matcher project = PROJECT.matcher(name);
    return project.lookingAt() ? project.group() : "";
  }

  private static Stream<String> classNames(@Nullable Object setting) {
    if (setting instanceof List<?> list) {
      return list.stream().flatMap(TopologyCode::classNames);
    }
    if (setting instanceof Map<?, ?> map) {
      return classNames(map.get("class"));
    }
    return setting instanceof String name ? Stream.of(name.replace('.', '/')) : Stream.empty();
  }
}
