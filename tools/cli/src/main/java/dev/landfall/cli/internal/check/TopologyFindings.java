package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.dataflow.ComponentFlow;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.secrets.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.storm.daemon.StormCommon;

/** Everything that {@code check} has to say about one topology. */
public final class TopologyFindings {
  private TopologyFindings() {}

  /**
   * Returns the findings, the most severe first. It deserializes the components, but starts none.
   */
  public static List<Finding> of(UserProgram program, Plan plan) {
    Redaction.hidePasswordsIn(plan.submission().conf());
    List<Finding> all = new ArrayList<>();
    List<ComponentObjects> components = new ArrayList<>();
    for (String id :
        new TreeSet<>(StormCommon.allComponents(plan.submission().userTopology()).keySet())) {
      try {
        components.add(ComponentObjects.of(plan.submission(), id));
      } catch (ComponentObjects.Unreadable e) {
        all.add(
            FindingCode.NOT_DESERIALIZABLE
                .at(
                    id,
                    "No task of \"%s\" could be made from its serialized form: %s."
                        .formatted(id, e.getCause()),
                    "Make such fields transient, and set them in open or prepare.")
                .redacted());
      }
    }
    // The search is not thread safe, and a main that goes on submitting uses it under this lock.
    synchronized (program) {
      TopologyCode code = program.codeOf(plan.submission());
      all.addAll(LinkFindings.of(code, plan.submission()));
      all.addAll(EdgeFindings.of(plan));
      Map<String, ComponentFlow> flows = new HashMap<>();
      for (ComponentObjects component : components) {
        ComponentFlow flow = component.flow(code);
        flows.put(component.id(), flow);
        all.addAll(ReplayFindings.of(component, plan, code));
        all.addAll(MemoryStateFindings.of(component, flow));
        all.addAll(ScriptFindings.of(component));
      }
      all.addAll(new KeyFindings(plan, code, flows).find());
    }
    all.addAll(ClusterFindings.of(program, plan, components));
    all.addAll(SettingFindings.of(program.settingsOf(plan.submission())));
    all.addAll(SettingFindings.ofScheduler(program, plan.submission(), components));
    all.sort(Finding.GRAVEST_FIRST);
    return List.copyOf(all);
  }
}
