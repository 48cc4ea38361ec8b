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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.Test;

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
