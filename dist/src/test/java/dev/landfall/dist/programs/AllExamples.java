package dev.landfall.dist.programs;

/** Submits the examples that it is given, as in {@code WordCount} or {@code Trident:global}. */
public final class AllExamples {
  private AllExamples() {}

  public static void main(String[] args) throws Exception {
    for (String example : args) {
      String[] parts = example.split(":", 2);
      Class.forName("dev.landfall.examples." + parts[0])
          .getMethod("main", String[].class)
          .invoke(null, (Object) (parts.length == 1 ? new String[0] : new String[] {parts[1]}));
    }
  }
}
