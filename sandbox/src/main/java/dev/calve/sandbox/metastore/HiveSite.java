package dev.calve.sandbox.metastore;

import dev.calve.sandbox.process.Folders;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A metastore's settings file. */
public final class HiveSite {
  private static final String PACKAGE = "org.apache.hadoop.hive.metastore.";

  private HiveSite() {}

  static Map<String, String> defaults(Metastore.Version version, Path folder) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("javax.jdo.option.ConnectionURL", "jdbc:derby:db;create=true");
    settings.put(
        "hive.metastore.warehouse.dir", "file:" + Folders.create(folder.resolve("warehouse")));
    settings.put("hive.metastore.schema.verification", "false");
    settings.put(
        "datanucleus.schema.autoCreateAll", String.valueOf(version != Metastore.Version.V4_0_1));
    // Without Hadoop's native library, each permission that is set or read would fork a process.
    settings.put("hive.warehouse.subdir.inherit.perms", "false");
    if (version != Metastore.Version.V2_3_10) {
      // The defaults name classes of Hive's query engine, which a standalone metastore lacks.
      settings.put("metastore.expression.proxy", PACKAGE + "DefaultPartitionExpressionProxy");
      settings.put("metastore.task.threads.always", PACKAGE + "events.EventCleanerTask");
      settings.put("metastore.task.threads.remote", PACKAGE + "events.EventCleanerTask");
      settings.put("metastore.thrift.bind.host", "127.0.0.1");
      settings.put("hive.metastore.thrift.bind.host", "127.0.0.1");
    }
    return settings;
  }

  /** In the form that all of Hadoop's site files have. */
  public static String xml(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(
            setting ->
                "  <property><name>%s</name><value>%s</value></property>\n"
                    .formatted(escape(setting.getKey()), escape(setting.getValue())))
        .collect(Collectors.joining("", "<configuration>\n", "</configuration>\n"));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
