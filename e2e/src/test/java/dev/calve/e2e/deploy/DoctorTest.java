package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.catalogs.Aws;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Relay;
import dev.calve.sandbox.metastore.Metastore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The doctor meets what a job and the service would. */
@Tag("external")
class DoctorTest {
  @Test
  void theNotificationLogNeedsAProxyUser() {
    try (Metastore metastore =
        Metastore.in(Lake.folder("guarded")).version(Metastore.Version.V4_0_1).start()) {
      // A runner without its settings fails at once, and starts no Spark.
      assertThat(
              Calve.command()
                  .with("HADOOP_USER_NAME", "etl")
                  .run(
                      "doctor",
                      "--catalog",
                      metastore.uri(),
                      "--conf=calve.events.poll=true",
                      "--conf=calve.runner=kubernetes")
                  .expect(1)
                  .out())
          .containsPattern("failed +events .*hadoop.proxyuser.etl.hosts");
    }
  }

  @Test
  void aJobReadsThroughS3aAndEveryRequestPays() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    try (Aws aws = new Aws(true);
        Relay relay =
            new Relay(
                URI.create(aws.environment.get("AWS_ENDPOINT_URL_S3")).getPort(),
                request -> {
                  if (request.contains("AWS4-HMAC-SHA256 Credential")) {
                    requests.add(request);
                  }
                  return Relay.Fate.PASSES;
                })) {
      aws.createDatabase("shop");
      aws.storage.write("s3://lake/shop/t/rows", new byte[] {'1'});
      aws.glue.createTable(
          r ->
              r.databaseName("shop")
                  .tableInput(
                      t -> t.name("t").storageDescriptor(s -> s.location("s3://lake/shop/t"))));
      Calve calve =
          new Calve(Calve.command().script(), aws.environment)
              .with("CALVE_CATALOG", "glue")
              .with("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + relay.port());

      assertThat(calve.run("doctor", "--conf=fs.s3a.requester.pays.enabled=true").expect(0).out())
          .containsPattern("ok +job .*S3AFileSystem");
      assertThat(requests)
          .anyMatch(request -> request.contains("Hadoop"))
          .allMatch(
              request ->
                  request.toLowerCase(Locale.ROOT).contains("x-amz-request-payer: requester"));
      assertThat(aws.storage.children("s3://lake/shop")).hasSize(1);

      assertThat(
              calve
                  .run(
                      "doctor",
                      "--conf=fs.s3a.bucket.lake.aws.credentials.provider=org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider")
                  .expect(1)
                  .out())
          .containsPattern("ok +storage")
          .containsPattern("failed +job .*(403|Access Denied)");
    }
  }
}
