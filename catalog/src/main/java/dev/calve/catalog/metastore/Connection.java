package dev.calve.catalog.metastore;

import dev.calve.core.CalveException;
import dev.calve.storage.Kerberos;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.sasl.Sasl;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;

/** A connection to one server, which has proved to be a metastore. */
record Connection(Socket socket, ThriftHiveMetastore.Client client) {
  private static final int CONNECT_MILLIS = 4_000;
  private static final int HANDSHAKE_MILLIS = 10_000;
  private static final int LARGEST_MESSAGE = 1 << 30;

  static Connection open(MetastoreSettings.Server server, MetastoreSettings settings)
      throws IOException, TException {
    Socket plain = new Socket();
    try {
      plain.connect(new InetSocketAddress(server.host(), server.port()), CONNECT_MILLIS);
      plain.setTcpNoDelay(true);
      plain.setKeepAlive(true);
      plain.setSoTimeout(HANDSHAKE_MILLIS);
      Socket socket = settings.flag("use.SSL") ? encrypt(plain, server, settings) : plain;
      TTransport transport =
          new TIOStreamTransport(
              new TConfiguration(
                  LARGEST_MESSAGE, LARGEST_MESSAGE, TConfiguration.DEFAULT_RECURSION_DEPTH),
              new BufferedInputStream(socket.getInputStream(), 64 * 1024),
              new BufferedOutputStream(socket.getOutputStream(), 64 * 1024));
      boolean kerberos = settings.flag("sasl.enabled");
      if (kerberos) {
        transport = authenticate(transport, server, settings);
      } else if (settings.flag("thrift.framed.transport.enabled")) {
        transport = new TFramedTransport(transport, LARGEST_MESSAGE);
      }
      ThriftHiveMetastore.Client client =
          new ThriftHiveMetastore.Client(
              settings.flag("thrift.compact.protocol.enabled")
                  ? new TCompactProtocol(transport)
                  : new TBinaryProtocol(
                      transport, /* strictRead= */ true, /* strictWrite= */ true));
      if (!kerberos) {
        client.set_ugi(settings.user(), List.of());
      }
      socket.setSoTimeout((int) Math.min(Integer.MAX_VALUE, settings.replyTimeout().toMillis()));
      return new Connection(socket, client);
    } catch (IOException | TException | RuntimeException e) {
      plain.close();
      throw e;
    }
  }

  private static Socket encrypt(
      Socket plain, MetastoreSettings.Server server, MetastoreSettings settings)
      throws IOException {
    SSLSocket socket =
        (SSLSocket)
            trust(settings)
                .getSocketFactory()
                .createSocket(plain, server.host(), server.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private static SSLContext trust(MetastoreSettings settings) {
    Optional<String> path = settings.get("truststore.path");
    try {
      if (path.isEmpty()) {
        return SSLContext.getDefault();
      }
      char[] password = settings.get("truststore.password").map(String::toCharArray).orElse(null);
      TrustManagerFactory trusted =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trusted.init(KeyStore.getInstance(new File(path.get()), password));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trusted.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw CalveException.failed(
          "Cannot read the trust store %s: %s. Check hive.metastore.truststore.path and its password."
              .formatted(path.orElse("of the JVM"), CalveException.describe(e)),
          e);
    }
  }

  private static TTransport authenticate(
      TTransport plain, MetastoreSettings.Server server, MetastoreSettings settings)
      throws IOException {
    String[] principal = settings.get("kerberos.principal").orElse("").split("[/@]", -1);
    if (principal.length < 2) {
      throw CalveException.usage(
          "Set hive.metastore.kerberos.principal to the metastore's, like hive/_HOST@EXAMPLE.COM.");
    }
    String host =
        principal[1].equals("_HOST") ? server.host().toLowerCase(Locale.ROOT) : principal[1];
    Map<String, String> protection =
        Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");
    try {
      return Kerberos.authenticated(
          settings.all(),
          () -> {
            TTransport sasl =
                new TSaslClientTransport(
                    "GSSAPI", null, principal[0], host, protection, null, plain);
            sasl.open();
            return sasl;
          });
    } catch (UndeclaredThrowableException e) {
      throw new IOException("Kerberos authentication failed: " + CalveException.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  void close() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The connection is given up either way.
    }
  }
}
