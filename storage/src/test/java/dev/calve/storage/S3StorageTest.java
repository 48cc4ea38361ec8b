package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.process.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("external")
class S3StorageTest extends StorageContract {
  private static Minio minio;
  private static Storage storage;
  private static S3Client raw;

  @BeforeAll
  static void start(@TempDir Path folder) {
    minio = new Minio(folder, "lake", "expiring");
    storage = Storages.open(Map.of(), minio.environment());
    raw =
        new AwsClients(new StorageSettings(Map.of(), minio.environment()))
            .configure(S3Client.builder(), "s3", Region.of(Minio.REGION))
            .forcePathStyle(true)
            .addPlugin(LegacyMd5Plugin.create())
            .build();
  }

  @AfterAll
  static void stop() {
    minio.close();
  }

  @Override
  Storage storage() {
    return storage;
  }

  @Override
  String newFolder() {
    return "s3://lake/" + UUID.randomUUID();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a", "s3n"})
  void ignoresFolderMarkersUnderEveryScheme(String scheme) {
    for (String key : List.of("/", "/a/", "/a_$folder$", "/a/data")) {
      raw.putObject(r -> r.bucket("lake").key(scheme + key), RequestBody.empty());
    }
    String folder = scheme + "://lake/" + scheme;

    assertThat(files(folder)).containsExactly(folder + "/a/data");
    assertThat(storage.children(folder)).extracting(StoredFile::name).containsExactly("a");
  }

  @Test
  void aKeyThatIcebergWouldCutShortIsListedButNeverOpened() {
    String folder = newFolder();
    storage.write(folder + "/a#b?c", bytes("x"));

    assertThat(files(folder)).containsExactly(folder + "/a#b?c");
    assertThatThrownBy(() -> storage.io().newOutputFile(folder + "/d#e").create())
        .hasMessageContaining("ends an S3 key");
  }

  @Test
  void aDirectReadIsSignedRightlyAndFindsEachKey() {
    String folder = newFolder();
    List<String> names =
        List.of(
            "plain", "a b", "a+b", "a%20b", "a%2Fb", "a/b", "p=1:2/ü😀", "a#b?c=d&e", "~*'(,;@$!)");
    names.forEach(name -> storage.write(folder + "/" + name, bytes("<" + name + ">")));
    S3Ranges.Routes routes = new S3Ranges.Routes();
    try (S3Client client =
            S3Clients.open(new StorageSettings(Map.of(), minio.environment()), routes);
        S3Ranges ranges =
            new S3Ranges(routes, client.serviceClientConfiguration().credentialsProvider())) {
      S3Location first = S3Location.parse(folder + "/a b");
      assertThat(ranges.read(first, 0, 1)).isEmpty();
      client.getObjectAsBytes(r -> r.bucket(first.bucket()).key(first.key()));

      for (String name : names) {
        assertThat(ranges.read(S3Location.parse(folder + "/" + name), 1, bytes(name).length))
            .as(name)
            .contains(bytes(name));
      }
      assertThat(ranges.read(S3Location.parse(folder + "/a/../plain"), 0, 1)).isEmpty();
      assertThat(ranges.read(S3Location.parse(folder + "/absent"), 0, 1)).isEmpty();
      assertThat(ranges.read(first, 1, 100)).isEmpty();
    }
  }

  @Test
  void listsBeyondOnePage() {
    String folder = newFolder();
    IntStream.range(0, 1010).parallel().forEach(i -> storage.write(folder + "/" + i, bytes("x")));

    assertThat(files(folder)).hasSize(1010).doesNotHaveDuplicates();
  }

  @Test
  void takesS3aSettingsToo() {
    Storage configured =
        Storages.open(
            Map.of(
                "spark.hadoop.fs.s3a.endpoint", minio.endpoint().replace("http://", ""),
                "fs.s3a.connection.ssl.enabled", "false",
                "fs.s3a.endpoint.region", Minio.REGION,
                "fs.s3a.access.key", Minio.ACCESS_KEY,
                "fs.s3a.secret.key", Minio.SECRET_KEY),
            Map.of());

    assertThat(configured.writeOnce(newFolder() + "/a", bytes("x"))).isTrue();
  }

  @Test
  void anExpiryRuleBlocksOnlyTheTablesThatItCovers() {
    raw.putBucketLifecycleConfiguration(
        r ->
            r.bucket("expiring")
                .lifecycleConfiguration(
                    c ->
                        c.rules(
                            rule ->
                                rule.id("old")
                                    .status("Enabled")
                                    .filter(f -> f.prefix("logs/"))
                                    .expiration(e -> e.days(30)))));

    assertThat(storage.findings("s3://expiring/logs/t", "s3://expiring/logs/t-calve/x"))
        .filteredOn(Finding::blocks)
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains("'old'", "after 30 days");
    assertThat(storage.findings("s3://expiring/sales/t", "s3://lake/x")).noneMatch(Finding::blocks);
  }

  @ParameterizedTest
  @CsvSource({
    "AWS_SECRET_ACCESS_KEY, hush, lake, credentials are wrong",
    "AWS_ACCESS_KEY_ID, nobody, lake, credentials are wrong",
    "AWS_REGION, us-west-2, lake, Set AWS_REGION",
    "AWS_OTHER, x, absent, NoSuchBucket"
  })
  void badInputNamesTheActionAndTheResource(
      String variable, String value, String bucket, String reason) {
    Map<String, String> environment = new HashMap<>(minio.environment());
    environment.put(variable, value);
    Storage broken = Storages.open(Map.of(), environment);
    String location = "s3://" + bucket + "/t";
    List<Runnable> calls =
        List.of(
            () -> broken.children(location),
            () -> broken.stat(location),
            () -> broken.read(location),
            () -> broken.writeOnce(location, bytes("x")));

    for (Runnable call : calls) {
      assertThatThrownBy(call::run)
          .isInstanceOf(CalveException.class)
          .hasMessageContainingAll("Cannot ", location, reason)
          .hasMessageNotContaining("hush");
    }
  }

  @Test
  void aDeadEndpointIsUnavailable() {
    Storage dead =
        Storages.open(
            Map.of("s3.endpoint", "http://127.0.0.1:" + Ports.free()), minio.environment());

    assertThatThrownBy(() -> dead.children("s3://lake/t"))
        .isInstanceOfSatisfying(
            CalveException.class,
            e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.UNAVAILABLE));
  }

  @Test
  void foldersListedTogetherHoldWhatEachHoldsAlone() {
    String root = newFolder();
    Map<String, Integer> sizes =
        new TreeMap<>(
            Map.of(
                "p=1",
                2,
                "p=1-x",
                1,
                "p=1/inner",
                1,
                "p=10",
                1,
                "p=2 +ü",
                2,
                "p=\uD83D\uDE00",
                1,
                "p=\uFF21",
                1,
                "p=3",
                1_010,
                "p=4",
                1,
                "unregistered",
                3));
    sizes.forEach(
        (name, count) ->
            IntStream.range(0, count)
                .parallel()
                .forEach(i -> storage.write(root + "/" + name + "/f" + i, bytes("x"))));
    sizes.remove("unregistered");
    List<String> folders =
        Stream.concat(
                sizes.keySet().stream().map(name -> root + "/" + name),
                Stream.of(root + "/p=0", newFolder(), "file:/elsewhere"))
            .toList();

    for (List<String> asked :
        List.of(folders, folders.stream().filter(folder -> !folder.endsWith("p=3")).toList())) {
      Map<String, List<StoredFile>> together = storage.walkTogether(root, asked);

      assertThat(together)
          .containsKeys(root + "/p=1", root + "/p=1/inner", root + "/p=2 +ü")
          .doesNotContainKeys(root + "/p=3", root + "/p=0");
      together.forEach(
          (folder, entries) -> {
            List<StoredFile> alone = new ArrayList<>();
            storage.walk(folder, alone::add);
            assertThat(entries).as(folder).containsExactlyElementsOf(alone);
          });
    }
  }

  @Test
  void copiesALargeFileInParts(@TempDir Path disk) throws IOException {
    int part = 5 << 20;
    byte[] content = new byte[2 * part + 7];
    new Random(1).nextBytes(content);
    String local = Files.write(disk.resolve("large"), content).toString();
    String folder = newFolder();

    copy(local, folder + "/uploaded").upload(new LocalStore(), part);
    copy(folder + "/uploaded", folder + "/copied").withinS3(part);

    assertThat(storage.read(folder + "/copied")).contains(content);
    assertThat(
            raw.headObject(r -> r.bucket("lake").key(S3Location.parse(folder + "/copied").key()))
                .eTag())
        .endsWith("-3\"");
  }

  private static S3Copy copy(String from, String to) {
    return new S3Copy(
        raw,
        new S3Encryption("none", Optional.empty()),
        storage.stat(from).orElseThrow(),
        S3Location.parse(to));
  }

  @Test
  void anEmptyFoldersMarkersGoWithIt() {
    for (String key : List.of("marked/a/", "marked/a_$folder$")) {
      raw.putObject(r -> r.bucket("lake").key(key), RequestBody.empty());
    }

    storage.deleteIfEmpty("s3://lake/marked/a");

    assertThat(raw.listObjectsV2(r -> r.bucket("lake").prefix("marked/")).contents()).isEmpty();
  }

  @Test
  void aFileUnderAnotherSchemeIsNoCopyOfItself() {
    String file = newFolder() + "/a";
    storage.write(file, bytes("x"));

    assertThatThrownBy(() -> storage.move(file, file.replace("s3:", "s3a:")))
        .hasMessageContaining("the same file");
    assertThat(text(file)).isEqualTo("x");
  }
}
