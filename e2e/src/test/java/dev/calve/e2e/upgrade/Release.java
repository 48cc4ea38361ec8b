package dev.calve.e2e.upgrade;

import dev.calve.core.Json;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Thrift;
import dev.calve.e2e.harness.Warehouse;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.protocol.TJSONProtocol;

/** The tables that a release left behind, loaded into the shared metastore. */
record Release(Warehouse warehouse, Path unpacked) {
  private static final String DATABASE = "released";

  static Release load(String archive) throws IOException {
    Path unpacked = unpack(archive);
    String folder = Lake.MOUNT + "/" + DATABASE;
    Lake.spark().sql("CREATE DATABASE %s LOCATION '%s'".formatted(DATABASE, folder));
    try (Stream<Path> entries = Files.list(unpacked.resolve("catalog"))) {
      for (Path entry : entries.toList()) {
        register(Files.readAllLines(entry));
      }
    }
    // The metastore has made a folder for each entry, also where the release had none.
    Folders.delete(Lake.MOUNTED.resolve(DATABASE));
    Files.move(unpacked.resolve("files").resolve(DATABASE), Lake.MOUNTED.resolve(DATABASE));
    return new Release(
        new Warehouse(DATABASE, folder, Lake.engine(), Warehouse::onSharedSpark), unpacked);
  }

  /** What the release itself said of a table. */
  TableStatus status(String table) throws IOException {
    return Json.read(
        Files.readString(unpacked.resolve("status").resolve(table + ".json")), TableStatus.class);
  }

  /** A file's time is part of its identity in a record. */
  private static Path unpack(String archive) throws IOException {
    Path folder = Lake.folder("release");
    Map<Path, FileTime> times = new HashMap<>();
    try (InputStream packed = Release.class.getResourceAsStream(archive);
        TarArchiveInputStream tar =
            new TarArchiveInputStream(new GZIPInputStream(packed), StandardCharsets.UTF_8.name())) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        Path path = folder.resolve(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          Files.copy(tar, path);
        }
        times.put(path, entry.getLastModifiedTime());
      }
    }
    for (Map.Entry<Path, FileTime> time : times.entrySet()) {
      Files.setLastModifiedTime(time.getKey(), time.getValue());
    }
    return folder;
  }

  /** The lines are a table and then its partitions, in Thrift's JSON. */
  private static void register(List<String> lines) {
    Thrift.call(
        client -> {
          TDeserializer json = new TDeserializer(new TJSONProtocol.Factory());
          Table table = new Table();
          json.fromString(table, lines.get(0));
          table.putToParameters("sandbox.createTime", String.valueOf(table.getCreateTime()));
          client.create_table(table);
          List<Partition> partitions = new ArrayList<>();
          for (String line : lines.subList(1, lines.size())) {
            Partition partition = new Partition();
            json.fromString(partition, line);
            partitions.add(partition);
          }
          return client.add_partitions(partitions);
        });
  }
}
