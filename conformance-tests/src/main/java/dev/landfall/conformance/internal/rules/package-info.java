/**
 * One test for each rule of docs/semantics.md, one class for each section. The lambdas given to
 * probes run inside the engine; all other code runs in the driver.
 */
@NullMarked
package dev.landfall.conformance.internal.rules;

import org.jspecify.annotations.NullMarked;
