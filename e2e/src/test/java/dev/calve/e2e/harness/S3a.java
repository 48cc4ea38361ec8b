package dev.calve.e2e.harness;

import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lets a metastore and stock Spark reach MinIO through Hadoop's S3A. */
public final class S3a {
  private S3a() {}

  public static Metastore.Builder connect(Metastore.Builder metastore, String endpoint) {
    settings(endpoint).forEach(metastore::set);
    return metastore.classPath(jars());
  }

  public static StockSpark.Builder connect(StockSpark.Builder spark, String endpoint) {
    settings(endpoint).forEach((key, value) -> spark.set("spark.hadoop." + key, value));
    return spark.classPath(jars());
  }

  private static Map<String, String> settings(String endpoint) {
    return Map.of(
        "fs.s3a.endpoint",
        endpoint,
        "fs.s3a.endpoint.region",
        Minio.REGION,
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.connection.maximum",
        "256",
        "fs.s3a.access.key",
        Minio.ACCESS_KEY,
        "fs.s3a.secret.key",
        Minio.SECRET_KEY,
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
  }

  private static List<Path> jars() {
    try (Stream<Path> jars = Files.list(Checkout.root().resolve("jobs/target/lib"))) {
      return jars.filter(
              jar ->
                  jar.getFileName()
                      .toString()
                      .matches("(hadoop-aws|aws-java-sdk|jmespath|joda-time|httpc(lient|ore))-.*"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
