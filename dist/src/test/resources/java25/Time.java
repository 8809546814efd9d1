package org.apache.storm.utils;

/** Stands for a class of a later Storm, with a method that 2.8 lacks. It is not bundled. */
public class Time {
  public static void addedLater() {}
}
