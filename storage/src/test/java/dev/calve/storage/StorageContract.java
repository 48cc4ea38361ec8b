package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of storage must do. */
abstract class StorageContract {
  abstract Storage storage();

  /** A location under which nothing exists yet. */
  abstract String newFolder();

  static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  List<String> files(String folder) {
    List<String> found = new ArrayList<>();
    storage()
        .walk(
            folder,
            file -> {
              if (!file.folder()) {
                found.add(file.location());
              }
            });
    return found;
  }

  @Test
  void listsNamesExactlyAsWritten() {
    String folder = newFolder();
    List<String> names =
        List.of(folder + "/k=a%2Fb/part 1", folder + "/k=x+y&ü/_hidden", folder + "/top");
    names.forEach(name -> storage().write(name, bytes("abc")));
    storage().write(folder + "-beside/other", bytes("abc"));

    assertThat(files(folder)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(files(folder + "/")).containsExactlyInAnyOrderElementsOf(names);
    assertThat(storage().children(folder))
        .extracting(file -> file.name() + ":" + file.folder())
        .containsExactlyInAnyOrder("k=a%2Fb:true", "k=x+y&ü:true", "top:false");
    for (String name : names) {
      assertThat(storage().stat(name).orElseThrow().size()).isEqualTo(3);
      assertThat(storage().io().newInputFile(name).newStream()).hasContent("abc");
    }
    assertThat(storage().stat(folder).orElseThrow().folder()).isTrue();
  }

  @Test
  void listingAFileGivesThatFile() {
    String file = newFolder() + "/only";
    storage().write(file, bytes("abc"));

    assertThat(files(file)).containsExactly(file);
  }

  @Test
  void whatIsMissingIsEmpty() {
    String folder = newFolder();
    storage().delete(folder);

    assertThat(storage().children(folder)).isEmpty();
    assertThat(files(folder)).isEmpty();
    assertThat(storage().stat(folder)).isEmpty();
    assertThat(storage().read(folder + "/x")).isEmpty();
    assertThatThrownBy(() -> storage().read(folder + "/x", 0, 1))
        .isInstanceOf(CalveException.class)
        .hasMessageContaining("Cannot read " + folder + "/x");
    assertThatThrownBy(() -> storage().io().newInputFile(folder + "/x").newStream().read())
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void readsExactRanges() {
    String file = newFolder() + "/digits";
    storage().write(file, bytes("old"));
    storage().write(file, bytes("0123456789"));

    assertThat(storage().read(file, 7, 3)).isEqualTo(bytes("789"));
    assertThatThrownBy(() -> storage().read(file, 8, 3)).hasMessageContaining("shorter");
  }

  @Test
  void oneOfManyWritersWins() {
    String folder = newFolder();
    List<Integer> winners =
        IntStream.range(0, 8)
            .parallel()
            .filter(i -> storage().writeOnce(folder + "/once", bytes("" + i)))
            .boxed()
            .toList();

    assertThat(winners).hasSize(1);
    assertThat(storage().read(folder + "/once").orElseThrow())
        .isEqualTo(bytes("" + winners.get(0)));
    assertThat(files(folder)).containsExactly(folder + "/once");
  }

  @Test
  void deletesAFolderAndNotItsNeighbour() {
    String folder = newFolder();
    storage().write(folder + "/t/a/b", bytes("x"));
    storage().write(folder + "/t2/a", bytes("x"));

    storage().delete(folder + "/t");

    assertThat(files(folder)).containsExactly(folder + "/t2/a");
  }

  String text(String file) {
    return new String(storage().read(file).orElseThrow(), StandardCharsets.UTF_8);
  }

  @Test
  void copiesButNeverReplaces() {
    String folder = newFolder();
    String from = folder + "/k=a%2Fb/x+y ü";
    storage().write(from, bytes("new"));
    storage().write(folder + "/taken", bytes("old"));

    storage().copy(from, folder + "/a/k=a%2Fb/copy");
    storage().copy(from, folder + "/taken");

    assertThat(text(folder + "/a/k=a%2Fb/copy")).isEqualTo("new");
    assertThat(text(folder + "/taken")).isEqualTo("old");
    assertThatThrownBy(() -> storage().copy(folder + "/absent", folder + "/b"))
        .hasMessageContainingAll("Cannot copy " + folder + "/absent", "no such file");
    assertThat(files(folder))
        .containsExactlyInAnyOrder(from, folder + "/a/k=a%2Fb/copy", folder + "/taken");
  }

  @Test
  void movesAFileOnce() {
    String folder = newFolder();
    storage().write(folder + "/from", bytes("abc"));

    assertThat(storage().move(folder + "/from", folder + "/a/b/to")).isTrue();
    assertThat(storage().move(folder + "/from", folder + "/a/b/to")).isFalse();

    assertThat(files(folder)).containsExactly(folder + "/a/b/to");
    assertThat(text(folder + "/a/b/to")).isEqualTo("abc");
  }

  @Test
  void finishesAMoveThatBrokeOffAndRefusesAnyOtherObstacle() {
    String folder = newFolder();
    String from = folder + "/from";
    storage().write(from, bytes("abc"));
    storage().write(folder + "/in/longer", bytes("abcd"));

    assertThatThrownBy(() -> storage().move(from, folder + "/in/longer"))
        .hasMessageContainingAll("Cannot move " + from, "another size");
    assertThatThrownBy(() -> storage().move(from, folder + "/in")).hasMessageContaining("a folder");
    assertThatThrownBy(() -> storage().move(folder + "/in", folder + "/out"))
        .hasMessageContaining("a folder");
    assertThatThrownBy(() -> storage().move(from, from)).hasMessageContaining("the same file");
    storage().copy(from, folder + "/to");
    assertThat(storage().move(from, folder + "/to")).isTrue();

    assertThat(files(folder)).containsExactlyInAnyOrder(folder + "/to", folder + "/in/longer");
    assertThat(text(folder + "/in/longer")).isEqualTo("abcd");
  }

  @Test
  void theSameMoveByManyAtOnceLosesNoFile() {
    String folder = newFolder();
    for (int round = 0; round < 20; round++) {
      String from = folder + "/from/" + round;
      String to = folder + "/to/" + round + "/file";
      storage().write(from, bytes("" + round));

      List<CompletableFuture<Boolean>> moves =
          IntStream.range(0, 4)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> storage().move(from, to), task -> new Thread(task).start()))
              .toList();

      assertThat(moves.stream().map(CompletableFuture::join).toList()).contains(true);
      assertThat(text(to)).isEqualTo("" + round);
    }
    assertThat(files(folder)).hasSize(20);
  }

  @Test
  void movesToAndFromTheLocalDisk(@TempDir Path disk) {
    String folder = newFolder();
    for (String content : List.of("abc", "")) {
      String local = "file:" + disk + "/" + content.length();
      storage().write(local, bytes(content));

      assertThat(storage().move(local, folder + "/there")).isTrue();
      assertThat(storage().stat(local)).isEmpty();
      assertThat(storage().move(folder + "/there", local)).isTrue();

      assertThat(text(local)).isEqualTo(content);
      assertThat(files(folder)).isEmpty();
    }
  }

  @Test
  void deletesAFolderOnlyIfItIsEmpty() {
    String folder = newFolder();
    storage().write(folder + "/full/_hidden", bytes(""));
    storage().write(folder + "/emptied/file", bytes("x"));
    storage().move(folder + "/emptied/file", folder + "/file");

    for (String name : List.of("/full", "/full/_hidden", "/file", "/emptied", "/absent", "")) {
      storage().deleteIfEmpty(folder + name);
    }

    assertThat(storage().stat(folder + "/emptied")).isEmpty();
    assertThat(files(folder)).containsExactlyInAnyOrder(folder + "/full/_hidden", folder + "/file");
  }

  @Test
  void icebergStreamsSurviveTheTripToAnExecutor() throws Exception {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(sent)) {
      out.writeObject(storage().io());
    }
    FileIO io =
        (FileIO) new ObjectInputStream(new ByteArrayInputStream(sent.toByteArray())).readObject();
    byte[] content = new byte[50_000];
    Random random = new Random(1);
    random.nextBytes(content);
    OutputFile file = io.newOutputFile(newFolder() + "/data/f");
    try (OutputStream out = file.create()) {
      out.write(content);
    }

    assertThatThrownBy(file::create).isInstanceOf(AlreadyExistsException.class);
    assertThat(file.toInputFile().getLength()).isEqualTo(content.length);
    try (SeekableInputStream in = file.toInputFile().newStream()) {
      for (int i = 0; i < 30; i++) {
        int at = random.nextInt(content.length - 10_001);
        int length = random.nextInt(10_000);
        in.seek(at);
        assertThat(in.read()).isEqualTo(content[at] & 0xff);
        assertThat(in.readNBytes(length))
            .isEqualTo(Arrays.copyOfRange(content, at + 1, at + 1 + length));
        assertThat(in.getPos()).isEqualTo(at + 1 + length);
      }
    }
  }
}
