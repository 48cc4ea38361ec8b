package dev.calve.sandbox.servers.metastore4;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.derby.tools.ij;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;

/** Loads the schema and starts the stock server. Takes the port. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Throwable {
    if (Boolean.getBoolean("sandbox.fresh")) {
      createTables();
    }
    HiveMetaStore.main(new String[] {"-p", args[0]});
  }

  private static void createTables() throws IOException, SQLException {
    String url =
        MetastoreConf.getVar(
            MetastoreConf.newMetastoreConf(), MetastoreConf.ConfVars.CONNECT_URL_KEY);
    try (InputStream file =
            requireNonNull(Main.class.getResourceAsStream("/hive-schema-4.0.0.derby.sql"));
        Connection database = DriverManager.getConnection(url, "APP", "mine")) {
      // Derby cannot compare a CLOB, and the compare-and-swap compares this one.
      String script =
          new String(file.readAllBytes(), StandardCharsets.UTF_8)
              .replaceFirst("(CREATE TABLE \"APP\".\"TABLE_PARAMS\"[^;]*)CLOB", "$1VARCHAR(32672)");
      ij.runScript(
          database,
          new ByteArrayInputStream(script.getBytes(StandardCharsets.UTF_8)),
          "UTF-8",
          System.out,
          "UTF-8");
    }
  }
}
