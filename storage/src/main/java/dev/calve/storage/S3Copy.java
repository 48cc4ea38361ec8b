package dev.calve.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** Copies one file to a key in S3. The last request fails if the key is taken by then. */
record S3Copy(S3Client client, S3Encryption encryption, StoredFile from, S3Location to) {
  /** S3's limit for one request, and for one part. */
  static final long LARGEST_SINGLE_COPY = 5L << 30;

  /** A part is held in memory. S3 takes 10,000, which makes 625 GiB. */
  static final int UPLOAD_PART = 64 << 20;

  /** Writes one part of a multipart upload, and returns its ETag. */
  private interface PartWriter {
    String write(String upload, int number, long offset, long length) throws IOException;
  }

  /** No byte passes through this process. */
  void withinS3(long partSize) throws IOException {
    S3Location source = S3Location.parse(from.location());
    if (from.size() <= partSize) {
      client.copyObject(
          r ->
              r.sourceBucket(source.bucket())
                  .sourceKey(source.key())
                  .destinationBucket(to.bucket())
                  .destinationKey(to.key())
                  .serverSideEncryption(encryption.algorithm())
                  .ssekmsKeyId(encryption.key().orElse(null))
                  .overrideConfiguration(c -> c.putHeader("If-None-Match", "*")));
      return;
    }
    inParts(
        partSize,
        (upload, number, offset, length) ->
            client
                .uploadPartCopy(
                    r ->
                        r.sourceBucket(source.bucket())
                            .sourceKey(source.key())
                            .destinationBucket(to.bucket())
                            .destinationKey(to.key())
                            .uploadId(upload)
                            .partNumber(number)
                            .copySourceRange("bytes=" + offset + "-" + (offset + length - 1)))
                .copyPartResult()
                .eTag());
  }

  void upload(Store source, int partSize) throws IOException {
    if (from.size() <= partSize) {
      client.putObject(
          encryption
              .apply(PutObjectRequest.builder())
              .bucket(to.bucket())
              .key(to.key())
              .ifNoneMatch("*")
              .build(),
          body(source, 0, from.size()));
      return;
    }
    inParts(
        partSize,
        (upload, number, offset, length) ->
            client
                .uploadPart(
                    r -> r.bucket(to.bucket()).key(to.key()).uploadId(upload).partNumber(number),
                    body(source, offset, length))
                .eTag());
  }

  private RequestBody body(Store source, long offset, long length) throws IOException {
    return RequestBody.fromBytes(source.read(from.location(), offset, Math.toIntExact(length)));
  }

  private void inParts(long partSize, PartWriter writer) throws IOException {
    String upload =
        client
            .createMultipartUpload(
                r ->
                    r.bucket(to.bucket())
                        .key(to.key())
                        .serverSideEncryption(encryption.algorithm())
                        .ssekmsKeyId(encryption.key().orElse(null)))
            .uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long offset = 0; offset < from.size(); offset += partSize) {
        int number = parts.size() + 1;
        String tag = writer.write(upload, number, offset, Math.min(partSize, from.size() - offset));
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      client.completeMultipartUpload(
          r ->
              r.bucket(to.bucket())
                  .key(to.key())
                  .uploadId(upload)
                  .ifNoneMatch("*")
                  .multipartUpload(all -> all.parts(parts)));
    } catch (IOException | RuntimeException e) {
      try {
        client.abortMultipartUpload(r -> r.bucket(to.bucket()).key(to.key()).uploadId(upload));
      } catch (SdkException abandoned) {
        e.addSuppressed(abandoned);
      }
      throw e;
    }
  }
}
