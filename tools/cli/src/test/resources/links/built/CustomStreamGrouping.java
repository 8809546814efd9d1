package org.apache.storm.grouping;

/** Stands for a Storm whose interface had fewer methods. */
public interface CustomStreamGrouping extends java.io.Serializable {}
