package dev.landfall.cli.internal.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.landfall.internal.settings.Effect;
import dev.landfall.internal.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** The settings in use, with one finding for those that share a component and a reason. */
final class SettingFindings {
  private SettingFindings() {}

  static List<Finding> of(List<Setting> settings) {
    return settings.stream()
        .collect(
            groupingBy(each -> List.of(placeOf(each), each.reason()), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(SettingFindings::ofAlike)
        .toList();
  }

  /** Those that are honoured need no attention, and Trident gives each component some. */
  private static Optional<String> placeOf(Setting setting) {
    return setting.effect() == Effect.HONOURED ? Optional.empty() : setting.component();
  }

  private static Finding ofAlike(List<Setting> alike) {
    Setting first = alike.get(0);
    String keys = alike.stream().map(Setting::key).distinct().sorted().collect(joining(", "));
    return switch (first.effect()) {
      case HONOURED ->
          Code.SETTING_HONOURED.of(placeOf(first), "As on Storm: " + keys + ".", first.reason());
      case TRANSLATED ->
          Code.SETTING_TRANSLATED.ofMessage(
              placeOf(first), "Translated: " + keys + ". " + first.reason());
      case NONE ->
          Code.SETTING_WITHOUT_EFFECT.ofMessage(
              placeOf(first), "Without effect: " + keys + ". " + first.reason());
    };
  }
}
