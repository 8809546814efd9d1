package dev.landfall.internal.nimbus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.shade.com.google.common.reflect.Reflection;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TBase;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.transport.TIOStreamTransport;

/**
 * Nimbus's calls as bytes. They are in Storm's own Thrift protocol, so a later release can command
 * a job that an earlier one has started.
 */
public final class ThriftCodec {
  private ThriftCodec() {}

  /** Carries a call to where it is answered, and the reply back. */
  public interface RoundTrip {
    byte[] of(byte[] call) throws TException;
  }

  /** Returns a client whose every call is one round trip. One thread at a time may use it. */
  public static Nimbus.Iface client(RoundTrip roundTrip) throws TException {
    ByteArrayOutputStream call = new ByteArrayOutputStream();
    return new Nimbus.Client(new TBinaryProtocol(new TIOStreamTransport(call))) {
      @Override
      protected void sendBase(String method, TBase<?, ?> arguments) throws TException {
        call.reset();
        super.sendBase(method, arguments);
        byte[] reply = roundTrip.of(call.toByteArray());
        iprot_ = new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(reply)));
      }
    };
  }

  public static byte[] answer(Nimbus.Iface nimbus, byte[] call) throws TException {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    TProtocol protocol =
        new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(call), reply));
    new Nimbus.Processor<>(withReasons(nimbus)).process(protocol, protocol);
    return reply.toByteArray();
  }

  /** Thrift would report any unchecked exception as an internal error, without its message. */
  private static Nimbus.Iface withReasons(Nimbus.Iface nimbus) {
    return Reflection.newProxy(
        Nimbus.Iface.class,
        (proxy, method, arguments) -> {
          try {
            return method.invoke(nimbus, arguments);
          } catch (InvocationTargetException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw cause instanceof RuntimeException
                ? new TApplicationException(
                    requireNonNullElse(cause.getMessage(), cause.toString()))
                : cause;
          }
        });
  }
}
