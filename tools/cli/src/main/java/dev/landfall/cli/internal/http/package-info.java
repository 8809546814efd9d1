/** What the commands that serve share: their address, and the JDK's HTTP server. */
@NullMarked
package dev.landfall.cli.internal.http;

import org.jspecify.annotations.NullMarked;
