package dev.landfall.dist;

import com.sun.tools.attach.VirtualMachine;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.runtime.ObjectMethods;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * The JDK and Flink keep a fixed number of class loaders of any job: that of the record whose
 * methods were linked last, and the context loaders and access contexts that a few pooled threads
 * started with. This agent clears just those references, so that a loader which stays is a leak.
 */
public record LoaderReleaseAgent(String component) {
  public static void agentmain(String argument) throws Throwable {
    // A call of these methods would link them only the first time that the agent runs.
    var lookup = MethodHandles.lookup();
    for (String method : List.of("toString", "hashCode", "equals")) {
      ObjectMethods.bootstrap(
          lookup,
          method,
          MethodHandle.class,
          LoaderReleaseAgent.class,
          "component",
          lookup.findGetter(LoaderReleaseAgent.class, "component", String.class));
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().matches("Flink Netty Client.*|process reaper.*")) {
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
      }
      // Pekko starts one on the stack of whoever sends a message while all its threads are busy.
      if (thread.getName().startsWith("flink-pekko.")) {
        for (Field field : Thread.class.getDeclaredFields()) {
          if (field.getName().equals("inheritedAccessControlContext")) {
            field.setAccessible(true);
            field.set(thread, null);
          }
        }
      }
    }
  }

  static void releaseIn(long pid, Path folder) throws Exception {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Agent-Class", LoaderReleaseAgent.class.getName());
    Path jar = Files.createTempFile(folder, "agent", ".jar");
    String entry = LoaderReleaseAgent.class.getName().replace('.', '/') + ".class";
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry(entry));
      Files.copy(Home.resource(entry), out);
    }
    VirtualMachine attached = VirtualMachine.attach(Long.toString(pid));
    try {
      attached.loadAgent(jar.toString());
    } finally {
      attached.detach();
    }
  }
}
