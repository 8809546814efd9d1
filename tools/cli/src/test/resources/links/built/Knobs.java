package org.library;

/** Takes the place of the bundled class, as when two versions of a library meet in one jar. */
final class Knobs {}
