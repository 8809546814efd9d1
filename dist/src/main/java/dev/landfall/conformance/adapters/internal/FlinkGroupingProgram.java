package dev.landfall.conformance.adapters.internal;

import dev.landfall.conformance.internal.samples.SampleGrouping;
import dev.landfall.conformance.internal.samples.SampleRecords;
import dev.landfall.flink.StormGroupings;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** A Flink job that applies each {@link SampleGrouping} to a {@code DataStream}. */
public final class FlinkGroupingProgram {
  private static final int TASKS = SampleGrouping.TASKS;

  private FlinkGroupingProgram() {}

  public static void main(String[] args) throws Exception {
    var env =
        StreamExecutionEnvironment.createLocalEnvironment(
            1, Configuration.fromMap(LoopbackSettings.FLINK));
    DataStream<Row> rows =
        env.fromSequence(0, SampleRecords.COUNT - 1)
            .map(n -> Row.of(SampleRecords.values(n.intValue()).toArray()))
            .returns(
                Types.ROW_NAMED(
                    SampleRecords.FIELDS.toArray(String[]::new),
                    Types.INT,
                    Types.STRING,
                    Types.LONG,
                    Types.PRIMITIVE_ARRAY(Types.BYTE),
                    Types.DOUBLE));
    for (SampleGrouping grouping : SampleGrouping.values()) {
      group(grouping, rows).map(new RecordArrival(grouping, args[1])).setParallelism(TASKS);
    }
    env.execute();
  }

  private static DataStream<Row> group(SampleGrouping grouping, DataStream<Row> rows) {
    return switch (grouping) {
      case SHUFFLE -> StormGroupings.shuffle(rows);
      case NONE -> StormGroupings.none(rows);
      case LOCAL_OR_SHUFFLE -> StormGroupings.localOrShuffle(rows);
      case BY_WORD -> StormGroupings.fields(rows, TASKS, "word");
      case BY_NUMBER_AND_WORD -> StormGroupings.fields(rows, TASKS, "number", "word");
      case BY_BYTES_AND_RATIO -> StormGroupings.fields(rows, TASKS, "bytes", "ratio");
      case BY_ANY_KEY ->
          StormGroupings.fields(
              rows, TASKS, row -> SampleRecords.anyKey(numberOf(row)), Types.GENERIC(Object.class));
      case ALL -> StormGroupings.all(rows);
      case GLOBAL -> StormGroupings.global(rows);
      case DIRECT -> StormGroupings.direct(rows, row -> SampleRecords.target(numberOf(row)));
      case PARTIAL_KEY -> StormGroupings.partialKey(rows, TASKS, "word");
      case CUSTOM -> StormGroupings.custom(rows, TASKS, new SampleRecords.Scatter());
      case PARTITION_BY -> StormGroupings.partitionBy(rows, TASKS, "word");
      case BROADCAST -> StormGroupings.broadcast(rows);
      case BATCH_GLOBAL ->
          StormGroupings.batchGlobal(rows, TASKS, row -> SampleRecords.batch(numberOf(row)));
      case PARTITION ->
          StormGroupings.partition(
              rows, TASKS, row -> SampleRecords.batch(numberOf(row)), new SampleRecords.Scatter());
    };
  }

  private static int numberOf(Row row) {
    return row.<Integer>getFieldAs(0);
  }

  private static final class RecordArrival extends RichMapFunction<Row, Row> {
    private static final long serialVersionUID = 1L;

    private final SampleGrouping grouping;
    private final String directory;

    RecordArrival(SampleGrouping grouping, String directory) {
      this.grouping = grouping;
      this.directory = directory;
    }

    @Override
    public Row map(Row row) {
      grouping.recordArrival(
          directory, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), numberOf(row));
      return row;
    }
  }
}
