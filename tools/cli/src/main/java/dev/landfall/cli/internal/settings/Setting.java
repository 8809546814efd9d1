package dev.landfall.cli.internal.settings;

import java.util.Optional;

/**
 * A setting that a topology uses. It has no value, since that may be a secret.
 *
 * @param component is empty for the topology's own conf
 * @param reason what happens in its place, and then in a last sentence what to do
 */
public record Setting(String key, Optional<String> component, Effect effect, String reason) {}
