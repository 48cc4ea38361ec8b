package dev.calve.storage;

import dev.calve.core.CalveException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/**
 * The encryption that writes ask for, where a bucket's default is not enough.
 *
 * @param type in Iceberg's words: {@code none}, {@code s3}, {@code kms} or {@code dsse-kms}
 */
record S3Encryption(String type, Optional<String> key) {
  private static final Map<String, ServerSideEncryption> TYPES =
      Map.of(
          "s3", ServerSideEncryption.AES256,
          "kms", ServerSideEncryption.AWS_KMS,
          "dsse-kms", ServerSideEncryption.AWS_KMS_DSSE);

  static S3Encryption of(StorageSettings settings) {
    String type =
        settings
            .conf("s3.sse.type")
            .or(() -> settings.hadoop("fs.s3a.encryption.algorithm"))
            .or(() -> settings.hadoop("fs.s3a.server-side-encryption-algorithm"))
            .orElse("none")
            .toLowerCase(Locale.ROOT)
            .replace("aes256", "s3")
            .replaceFirst("^sse-", "");
    if (!type.equals("none") && !TYPES.containsKey(type)) {
      throw CalveException.usage(
          "S3 encryption '%s' is not supported. Use none, s3, kms or dsse-kms.".formatted(type));
    }
    return new S3Encryption(
        type,
        settings
            .conf("s3.sse.key")
            .or(() -> settings.hadoop("fs.s3a.encryption.key"))
            .or(() -> settings.hadoop("fs.s3a.server-side-encryption.key"))
            .filter(key -> type.endsWith("kms")));
  }

  @Nullable ServerSideEncryption algorithm() {
    return TYPES.get(type);
  }

  PutObjectRequest.Builder apply(PutObjectRequest.Builder request) {
    return request.serverSideEncryption(algorithm()).ssekmsKeyId(key.orElse(null));
  }

  Map<String, String> icebergProperties() {
    Map<String, String> properties = new HashMap<>(Map.of("s3.sse.type", type));
    key.ifPresent(id -> properties.put("s3.sse.key", id));
    return properties;
  }
}
