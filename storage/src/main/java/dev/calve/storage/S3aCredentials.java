package dev.calve.storage;

import com.amazonaws.auth.AWSCredentials;
import com.amazonaws.auth.AWSCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.auth.BasicSessionCredentials;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.regions.Region;

/** Gives S3A calve's own credentials, since its chain knows no profile, SSO or external id. */
public final class S3aCredentials implements AWSCredentialsProvider {
  private final AwsCredentialsProvider source;

  /** S3A calls this by reflection. */
  public S3aCredentials(@Nullable URI bucket, Configuration hadoop) {
    Map<String, String> conf =
        new HashMap<>(hadoop.getPropsWithPrefix(S3aSettings.CREDENTIALS_PREFIX));
    hadoop.getPropsWithPrefix("fs.s3a.").forEach((key, value) -> conf.put("fs.s3a." + key, value));
    AwsClients clients = new AwsClients(new StorageSettings(conf, System.getenv()));
    source = clients.credentials("s3", clients.region().orElse(Region.US_EAST_1));
  }

  @Override
  public AWSCredentials getCredentials() {
    AwsCredentials keys = source.resolveCredentials();
    return keys instanceof AwsSessionCredentials session
        ? new BasicSessionCredentials(
            keys.accessKeyId(), keys.secretAccessKey(), session.sessionToken())
        : new BasicAWSCredentials(keys.accessKeyId(), keys.secretAccessKey());
  }

  @Override
  public void refresh() {}
}
