/** What runs in the cluster beside a topology. Start at {@link JobMain}. */
@NullMarked
package dev.landfall.cluster.internal.job;

import org.jspecify.annotations.NullMarked;
