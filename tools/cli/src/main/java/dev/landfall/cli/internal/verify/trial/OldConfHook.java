package dev.landfall.cli.internal.verify.trial;

import dev.landfall.internal.oldstorm.OldNumbers;
import java.util.Map;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;

/**
 * Gives an old jar's tasks on today's Storm the numbers of their conf as Longs, as their own Storm
 * did. Storm prepares a hook before its task, with the same map.
 */
public final class OldConfHook extends BaseTaskHook {
  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    if (!Utils.isSystemId(context.getThisComponentId())) {
      Map<String, Object> own =
          Utils.parseJson(context.getComponentCommon(context.getThisComponentId()).get_json_conf());
      own.entrySet().retainAll(conf.entrySet());
      OldNumbers.inTopology(conf).putAll(OldNumbers.inComponent(conf, own));
    }
  }
}
