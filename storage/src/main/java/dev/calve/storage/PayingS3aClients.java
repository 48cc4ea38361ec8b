package dev.calve.storage;

import com.amazonaws.services.s3.AmazonS3;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.s3a.DefaultS3ClientFactory;

/** Makes S3A's clients for a Requester Pays bucket, which Hadoop 3.3.4 has no setting for. */
public final class PayingS3aClients extends DefaultS3ClientFactory {
  @Override
  public AmazonS3 createS3Client(URI bucket, S3ClientCreationParameters parameters)
      throws IOException {
    return super.createS3Client(
        bucket, parameters.withHeader(AwsSettings.PAYER_HEADER, "requester"));
  }
}
