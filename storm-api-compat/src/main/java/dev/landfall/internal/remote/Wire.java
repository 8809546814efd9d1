package dev.landfall.internal.remote;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.transport.TIOStreamTransport;
import org.apache.storm.thrift.transport.TTransportException;

/**
 * Nimbus's calls as bytes. They are in Storm's own Thrift protocol, so a later release can command
 * a job that an earlier one has started.
 */
public final class Wire {
  private Wire() {}

  /** Returns a client whose every call is one round trip. One thread at a time may use it. */
  public static Nimbus.Iface client(UnaryOperator<byte[]> roundTrip) throws TException {
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    return new Nimbus.Client(
        new TBinaryProtocol(
            new TIOStreamTransport(InputStream.nullInputStream(), request) {
              @Override
              public void flush() throws TTransportException {
                byte[] call = request.toByteArray();
                request.reset();
                inputStream_ = new ByteArrayInputStream(roundTrip.apply(call));
                super.flush();
              }
            }));
  }

  public static byte[] answer(Nimbus.Iface nimbus, byte[] call) throws TException {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    TProtocol protocol =
        new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(call), reply));
    new Nimbus.Processor<>(nimbus).process(protocol, protocol);
    return reply.toByteArray();
  }
}
