package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStorageTest extends StorageContract {
  private final Storage storage = Storages.open(Map.of(), Map.of());
  @TempDir Path root;

  @Override
  Storage storage() {
    return storage;
  }

  @Override
  String newFolder() {
    return "file:" + root.resolve(UUID.randomUUID().toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "file:", "file://", "file://localhost", "FILE:"})
  void keepsTheSpellingOfAFolder(String prefix) throws IOException {
    Files.writeString(root.resolve("a"), "x");

    assertThat(files(prefix + root)).containsExactly(prefix + root + "/a");
  }

  @Test
  void followsLinksWhenListingButNotWhenDeleting() throws IOException {
    Path kept = Files.writeString(Files.createDirectory(root.resolve("real")).resolve("a"), "x");
    Path table = Files.createDirectory(root.resolve("table"));
    Files.createSymbolicLink(table.resolve("link"), root.resolve("real"));
    Files.createSymbolicLink(table.resolve("broken"), root.resolve("nowhere"));

    assertThat(files(table.toString())).containsExactly(table + "/link/a");
    storage.delete(table.toString());
    assertThat(table).doesNotExist();
    assertThat(kept).exists();
  }

  @Test
  void refusesALoopOfLinks() throws IOException {
    Files.createSymbolicLink(root.resolve("again"), root);

    assertThatThrownBy(() -> files(root.toString()))
        .hasMessageContaining("leads to a folder that contains it");
  }

  @Test
  void newFoldersAndFilesFollowTheModel() throws IOException {
    Path model = Files.createDirectory(root.resolve("model"));
    Files.setPosixFilePermissions(model, PosixFilePermissions.fromString("r-xrwx---"));

    storage.createFolderLike(root + "/a/b", model.toString());
    storage.write(root + "/a/b/c/file", bytes("x"));

    assertThat(Stream.of("a", "a/b", "a/b/c"))
        .allSatisfy(name -> assertThat(mode(name)).isEqualTo("rwxrwx---"));
    assertThat(mode("a/b/c/file")).isEqualTo("rw-r-----");
  }

  private String mode(String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve(name)));
  }

  @Test
  void namesASchemeThatNothingServes() {
    assertThatThrownBy(() -> storage.children("nosuch://x/y"))
        .isInstanceOf(CalveException.class)
        .hasMessageContainingAll("Cannot list nosuch://x/y", "scheme");
  }

  @Test
  void aMoveKeepsTheTimeAndTakesHadoopsChecksumAlong() throws IOException {
    FileTime time = FileTime.fromMillis(1_000_000);
    Files.setLastModifiedTime(Files.writeString(root.resolve("a"), "x"), time);
    Files.writeString(root.resolve(".a.crc"), "sum");

    storage.move(root + "/a", root + "/new/b");

    assertThat(files(root.toString()))
        .containsExactlyInAnyOrder(root + "/new/b", root + "/new/.b.crc");
    assertThat(Files.getLastModifiedTime(root.resolve("new/b"))).isEqualTo(time);
  }

  @Test
  void aFileSeenThroughALinkIsNoCopyOfItself() throws IOException {
    Path file = Files.writeString(Files.createDirectory(root.resolve("real")).resolve("a"), "x");
    Files.createSymbolicLink(root.resolve("link"), root.resolve("real"));

    assertThatThrownBy(() -> storage.move(file.toString(), root + "/link/a"))
        .hasMessageContaining("the same file");
    storage.deleteIfEmpty(root + "/link");

    assertThat(root.resolve("link/a")).hasContent("x");
  }
}
