package dev.landfall.cluster.internal.job;

import dev.landfall.internal.remote.Report;
import dev.landfall.internal.remote.Status;
import java.io.Serializable;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** A {@link Status} for a steward, or a {@link Report} from one. */
record News(Serializable content) implements OperatorEvent {}
