package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What S3's answer about a bucket's lifecycle rules becomes. */
class BucketFindingsTest {
  @Test
  void aRuleThatExpiresTheTablesFilesBlocks() throws IOException {
    String rules =
        """
        <LifecycleConfiguration><Rule><ID>old</ID><Status>Enabled</Status>
        <Filter><Prefix>t/</Prefix></Filter><Expiration><Days>30</Days></Expiration>
        </Rule></LifecycleConfiguration>""";

    assertThat(findings(200, rules))
        .filteredOn(Finding::blocks)
        .extracting(Finding::code)
        .containsExactly(Code.LIFECYCLE_RULE);
  }

  @Test
  void rulesThatMayNotBeReadAreAWarning() throws IOException {
    assertThat(findings(403, "<Error><Code>AccessDenied</Code></Error>"))
        .noneMatch(Finding::blocks)
        .extracting(Finding::code)
        .contains(Code.LIFECYCLE_UNKNOWN);
  }

  private static List<Finding> findings(int status, String answer) throws IOException {
    byte[] body = answer.getBytes(StandardCharsets.UTF_8);
    HttpServer s3 =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    s3.start();
    Map<String, String> environment =
        Map.of(
            "AWS_ENDPOINT_URL", "http://127.0.0.1:" + s3.getAddress().getPort(),
            "AWS_REGION", "eu-west-1",
            "AWS_ACCESS_KEY_ID", "dummy",
            "AWS_SECRET_ACCESS_KEY", "dummy",
            "AWS_EC2_METADATA_DISABLED", "true");
    try (Storage storage = Storages.open(Map.of(), environment)) {
      return storage.findings("s3://lake/t", "s3://lake/t-calve");
    } finally {
      s3.stop(0);
    }
  }
}
