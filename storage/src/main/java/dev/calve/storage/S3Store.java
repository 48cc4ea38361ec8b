package dev.calve.storage;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.core.settings.CalveSettings;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3 and the stores that imitate it. Unlike S3A, it writes no folder markers. */
final class S3Store implements Store {
  static final Set<String> ARCHIVE_TIERS = Set.of("GLACIER", "DEEP_ARCHIVE");
  private static final String WRITER_TAG = "calve-write";
  private static final String UNSORTED_BUCKETS = "--x-s3";
  private static final String EMR_MARKER = "_$folder$";
  private static final long READ_WHOLE = 512 << 10;
  private static final int CONFLICTS = 10;
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final S3Client client;
  private final S3Ranges ranges;
  private final S3FileIO streams;
  private final S3Encryption encryption;
  private final BucketRules rules;

  S3Store(StorageSettings settings) {
    S3Ranges.Routes routes = new S3Ranges.Routes();
    // Without a route, the ranges leave every read to the client.
    boolean direct =
        CalveSettings.S3_DIRECT_READS.in(settings.conf())
            && !new AwsSettings(settings).requesterPays();
    this.client = S3Clients.open(settings, direct ? routes : new ExecutionInterceptor() {});
    this.ranges = new S3Ranges(routes, client.serviceClientConfiguration().credentialsProvider());
    this.encryption = S3Encryption.of(settings);
    this.rules = new BucketRules(client);
    this.streams = new S3FileIO(() -> client);
    streams.initialize(encryption.icebergProperties());
  }

  private static <T> T call(String action, String location, Supplier<T> request) {
    try {
      return request.get();
    } catch (SdkException e) {
      throw AwsClients.failure(action + " " + location, e);
    }
  }

  @Override
  public void children(String folder, Consumer<StoredFile> visitor) {
    list(folder, "/", visitor);
  }

  @Override
  public void walk(String folder, Consumer<StoredFile> visitor) {
    list(folder, null, visitor);
  }

  @Override
  public Map<String, List<StoredFile>> walkTogether(String root, List<String> folders) {
    S3Location table = S3Location.parse(root);
    if (table.bucket().endsWith(UNSORTED_BUCKETS)) {
      return Map.of();
    }
    Map<String, String> prefixes = new HashMap<>();
    for (String folder : folders) {
      S3Location.tryParse(folder)
          .filter(
              place ->
                  place.bucket().equals(table.bucket())
                      && place.prefix().startsWith(table.prefix())
                      && !place.key().isEmpty())
          .ifPresent(place -> prefixes.put(folder, place.prefix()));
    }
    Map<String, List<S3Object>> objects =
        S3BatchListing.run(
            prefixes.values(),
            from ->
                call(
                    "list",
                    root,
                    () ->
                        client.listObjectsV2(
                            r ->
                                r.bucket(table.bucket())
                                    .prefix(table.prefix())
                                    .startAfter(from)
                                    .encodingType(EncodingType.URL))));
    Map<String, List<StoredFile>> listed = new HashMap<>();
    prefixes.forEach(
        (folder, prefix) -> {
          List<S3Object> found = objects.get(prefix);
          if (found != null) {
            listed.put(folder, files(folder, prefix, found));
          }
        });
    return listed;
  }

  private void list(String folder, @Nullable String delimiter, Consumer<StoredFile> visitor) {
    S3Location place = S3Location.parse(folder);
    int skip = place.prefix().length();
    AtomicBoolean any = new AtomicBoolean();
    pages(
        folder,
        delimiter,
        page -> {
          for (CommonPrefix prefix : page.commonPrefixes()) {
            any.set(true);
            String name = prefix.prefix().substring(skip, prefix.prefix().length() - 1);
            if (!name.isEmpty()) {
              visitor.accept(new StoredFile(Store.child(folder, name), true, 0, 0));
            }
          }
          any.compareAndSet(false, !page.contents().isEmpty());
          files(folder, place.prefix(), page.contents()).forEach(visitor);
        });
    if (!any.get()) {
      object(folder).filter(file -> file.size() > 0).ifPresent(visitor);
    }
  }

  private void pages(
      String folder, @Nullable String delimiter, Consumer<ListObjectsV2Response> pages) {
    S3Location place = S3Location.parse(folder);
    try {
      client
          .listObjectsV2Paginator(
              r ->
                  r.bucket(place.bucket())
                      .prefix(place.prefix())
                      .delimiter(delimiter)
                      .encodingType(EncodingType.URL))
          .forEach(pages);
    } catch (SdkException e) {
      throw AwsClients.failure("list " + folder, e);
    }
  }

  /** The objects other than folder markers, under the folder as the caller spelled it. */
  private static List<StoredFile> files(String folder, String prefix, List<S3Object> objects) {
    List<StoredFile> files = new ArrayList<>();
    for (S3Object object : objects) {
      if (!object.key().endsWith("/") && !object.key().endsWith(EMR_MARKER)) {
        String location = Store.child(folder, object.key().substring(prefix.length()));
        files.add(
            file(location, object.size(), object.lastModified(), object.storageClassAsString()));
      }
    }
    return files;
  }

  /**
   * A listing gives milliseconds on some stores and HEAD never does, so both are cut to seconds.
   */
  private static StoredFile file(
      String location, long size, Instant modified, @Nullable String tier) {
    return new StoredFile(
        location,
        false,
        size,
        modified.getEpochSecond() * 1000,
        tier != null && ARCHIVE_TIERS.contains(tier));
  }

  @Override
  public Optional<StoredFile> stat(String location) {
    S3Location place = S3Location.parse(location);
    return object(location)
        .or(
            () ->
                firstKeys(location, 1).isEmpty() && !place.key().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new StoredFile(location, true, 0, 0)));
  }

  private List<S3Object> firstKeys(String folder, int most) {
    S3Location place = S3Location.parse(folder);
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(place.bucket())
            .prefix(place.prefix())
            .maxKeys(most)
            .encodingType(EncodingType.URL)
            .build();
    return call("list", folder, () -> client.listObjectsV2(request)).contents();
  }

  private Optional<StoredFile> object(String location) {
    S3Location place = S3Location.parse(location);
    if (place.key().equals(place.prefix())) {
      return Optional.empty();
    }
    try {
      var head = client.headObject(r -> r.bucket(place.bucket()).key(place.key()));
      return Optional.of(
          file(location, head.contentLength(), head.lastModified(), head.storageClassAsString()));
    } catch (SdkException e) {
      if (status(e) == NOT_FOUND) {
        return Optional.empty();
      }
      if (status(e) != 0) {
        // The answer to HEAD has no body; a listing that fails too gives the reason.
        call(
            "look at",
            location,
            () ->
                client.listObjectsV2(r -> r.bucket(place.bucket()).prefix(place.key()).maxKeys(1)));
      }
      throw AwsClients.failure("look at " + location, e);
    }
  }

  private static int status(SdkException failure) {
    return failure instanceof S3Exception refusal ? refusal.statusCode() : 0;
  }

  @Override
  public Optional<byte[]> read(String location) {
    S3Location place = S3Location.parse(location);
    try {
      return Optional.of(
          client
              .getObjectAsBytes(r -> r.bucket(place.bucket()).key(place.key()))
              .asByteArrayUnsafe());
    } catch (NoSuchKeyException none) {
      return Optional.empty();
    } catch (SdkException e) {
      throw AwsClients.failure("read " + location, e);
    }
  }

  @Override
  public byte[] read(String location, long offset, int length) throws IOException {
    S3Location place = S3Location.parse(location);
    Optional<byte[]> direct = ranges.read(place, offset, length);
    if (direct.isPresent()) {
      return direct.get();
    }
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    try {
      byte[] bytes =
          client
              .getObjectAsBytes(r -> r.bucket(place.bucket()).key(place.key()).range(range))
              .asByteArrayUnsafe();
      if (bytes.length != length) {
        throw new EOFException();
      }
      return bytes;
    } catch (SdkException e) {
      if (status(e) == RANGE_NOT_SATISFIABLE) {
        throw new EOFException();
      }
      throw AwsClients.failure("read " + location, e);
    }
  }

  @Override
  public void write(String location, byte[] content) {
    call(
        "write",
        location,
        () -> client.putObject(put(location).build(), RequestBody.fromBytes(content)));
  }

  @Override
  public boolean writeOnce(String location, byte[] content) {
    // Some stores ignore the condition.
    if (object(location).isPresent()) {
      return false;
    }
    String tag = UUID.randomUUID().toString();
    PutObjectRequest request =
        put(location).ifNoneMatch("*").metadata(Map.of(WRITER_TAG, tag)).build();
    for (int attempt = 1; ; attempt++) {
      try {
        client.putObject(request, RequestBody.fromBytes(content));
        return true;
      } catch (SdkException e) {
        if (status(e) == PRECONDITION_FAILED) {
          // After a lost reply, the SDK's second attempt runs into the first.
          return call(
                  "write",
                  location,
                  () -> client.headObject(r -> r.bucket(request.bucket()).key(request.key())))
              .metadata()
              .containsValue(tag);
        }
        // A conflict says that another operation on the key was under way, which may leave nothing.
        if (status(e) != CONFLICT || attempt == CONFLICTS) {
          throw AwsClients.failure("write " + location, e);
        }
        LockSupport.parkNanos(Duration.ofMillis(50L * attempt).toNanos());
      }
    }
  }

  private PutObjectRequest.Builder put(String location) {
    S3Location place = S3Location.parse(location);
    return encryption.apply(PutObjectRequest.builder().bucket(place.bucket()).key(place.key()));
  }

  @Override
  public void createFolderLike(String folder, String model) {}

  @Override
  public void delete(String location) {
    S3Location place = S3Location.parse(location);
    if (place.key().isEmpty()) {
      throw CalveException.failed("Cannot delete %s: it is a whole bucket.".formatted(location));
    }
    pages(
        location, null, page -> page.contents().forEach(object -> remove(location, object.key())));
    if (object(location).isPresent()) {
      deleteFile(location);
    }
  }

  private void remove(String location, String key) {
    String bucket = S3Location.parse(location).bucket();
    call("delete", location, () -> client.deleteObject(r -> r.bucket(bucket).key(key)));
  }

  @Override
  public void deleteFile(String location) {
    remove(location, S3Location.parse(location).key());
  }

  @Override
  public void deleteIfEmpty(String folder) {
    S3Location place = S3Location.parse(folder);
    List<S3Object> first = firstKeys(folder, 2);
    if (first.stream().allMatch(object -> object.key().equals(place.prefix()))) {
      first.forEach(marker -> remove(folder, marker.key()));
      object(folder.replaceFirst("/$", "") + EMR_MARKER)
          .ifPresent(marker -> deleteFile(marker.location()));
    }
  }

  @Override
  public void copy(Store source, StoredFile from, String to) throws IOException {
    S3Copy copy = new S3Copy(client, encryption, from, S3Location.parse(to));
    try {
      if (source instanceof S3Store) {
        copy.withinS3(S3Copy.LARGEST_SINGLE_COPY);
      } else {
        copy.upload(source, S3Copy.UPLOAD_PART);
      }
    } catch (SdkException e) {
      if (object(to).isEmpty()) {
        throw AwsClients.failure("copy %s to %s".formatted(from.location(), to), e);
      }
    }
  }

  @Override
  public boolean rename(String from, String to) {
    return false;
  }

  @Override
  public boolean sameFile(StoredFile one, StoredFile other) {
    return S3Location.parse(one.location()).equals(S3Location.parse(other.location()));
  }

  @Override
  public SeekableInputStream open(String location) {
    return streams.newInputFile(whole(location)).newStream();
  }

  /** A reader makes three or four requests for a footer and a few columns, where one would do. */
  @Override
  public SeekableInputStream open(String location, long length) throws IOException {
    if (length <= 0 || length > READ_WHOLE) {
      return open(location);
    }
    InMemoryInputFile copy =
        new InMemoryInputFile(
            location, read(whole(location)).orElseThrow(FileNotFoundException::new));
    return copy.newStream();
  }

  @Override
  public OutputStream create(String location) {
    return streams.newOutputFile(whole(location)).createOrOverwrite();
  }

  private static String whole(String location) {
    if (!PortablePaths.readable(location)) {
      throw CalveException.failed(
          "Iceberg cannot use %s: it ends an S3 key at # or ?.".formatted(location));
    }
    return location;
  }

  @Override
  public List<Finding> findings(String folder) {
    return rules.findings(folder);
  }

  @Override
  public void close() {
    streams.close();
    ranges.close();
    client.close();
  }
}
