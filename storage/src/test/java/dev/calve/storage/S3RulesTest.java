package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.storage.source.ConcurrentRequests;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real SDK against {@link FakeS3}. */
class S3RulesTest {
  private static final byte[] CONTENT = {1, 2, 3};

  private FakeS3 s3;

  @BeforeEach
  void start() throws IOException {
    s3 = new FakeS3();
  }

  @AfterEach
  void stop() {
    s3.close();
  }

  private Storage open(Map<String, String> conf) {
    return Storages.open(conf, s3.environment());
  }

  @Test
  void everyKindOfWritePassesObjectLock(@TempDir Path folder) throws IOException {
    s3.objectLock = true;
    Storage storage = open(Map.of());

    storage.write("s3://lake/a", CONTENT);
    storage.writeOnce("s3://lake/b", CONTENT);
    storage.copy(Files.write(folder.resolve("c"), CONTENT).toString(), "s3://lake/c");
    try (OutputStream out = storage.io().newOutputFile("s3://lake/d").create()) {
      out.write(CONTENT);
    }

    assertThat(s3.objects.values()).hasSize(4).containsOnly(CONTENT);
  }

  @Test
  void aBurstOfSlowDownsFailsNoRead() {
    s3.objects.put("/lake/a", CONTENT);
    Storage storage = open(Map.of());
    s3.slowDowns.set(150);

    List<byte[]> read = new ArrayList<>();
    ConcurrentRequests.map(
            Collections.nCopies(64, "s3://lake/a").iterator(),
            location -> location,
            location -> storage.read(location).orElseThrow())
        .forEachRemaining(read::add);

    assertThat(read).hasSize(64).containsOnly(CONTENT);
  }

  @Test
  void aConditionalWriteIsRepeatedAfterAConflict() {
    s3.conflicts.set(2);

    assertThat(open(Map.of()).writeOnce("s3://lake/a", CONTENT)).isTrue();
    assertThat(s3.objects).containsEntry("/lake/a", CONTENT);
  }

  @Test
  void aRequesterPaysOnlyIfTheyAgree() {
    s3.requesterPays = true;
    Storage paying = open(Map.of("fs.s3a.requester.pays.enabled", "true"));

    paying.write("s3://lake/a", CONTENT);

    assertThat(paying.read("s3://lake/a", 0, 3)).isEqualTo(CONTENT);
    assertThatThrownBy(() -> open(Map.of()).read("s3://lake/a"))
        .hasMessageContaining("fs.s3a.requester.pays.enabled");
  }
}
