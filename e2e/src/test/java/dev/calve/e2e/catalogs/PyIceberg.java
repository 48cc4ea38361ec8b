package dev.calve.e2e.catalogs;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads tables with the pyiceberg on the PATH. */
final class PyIceberg {
  private static final String SCRIPT =
      """
      import json, os, sys
      from pyiceberg.catalog.rest import RestCatalog
      from pyiceberg.table import StaticTable
      s3 = {"s3.endpoint": os.environ["AWS_ENDPOINT_URL_S3"], "s3.region": os.environ["AWS_REGION"], "s3.resolve-region": "false",
            "s3.access-key-id": os.environ["AWS_ACCESS_KEY_ID"], "s3.secret-access-key": os.environ["AWS_SECRET_ACCESS_KEY"]}
      def text(value):
          if isinstance(value, dict): return [text(field) for field in value.values()]
          if isinstance(value, list) and value and isinstance(value[0], tuple): return {key: text(item) for key, item in value}
          if isinstance(value, list): return [text(item) for item in value]
          if hasattr(value, "hour"): return value.strftime("%Y-%m-%d %H:%M:%S.%f")
          return value if value is None or isinstance(value, (bool, int, float, str)) else str(value)
      url, _, name = sys.argv[1].partition(" ")
      table = RestCatalog("rest", uri=url).load_table(name) if name else StaticTable.from_metadata(url, s3)
      print(json.dumps([[text(row) for row in table.scan(where).to_arrow().to_pylist()] for where in sys.argv[2:]]))
      """;

  private PyIceberg() {}

  /** For each filter, the rows as {@link Trino#sql} gives them. */
  static List<List<String>> read(
      String metadata, List<String> filters, Map<String, String> environment) throws Exception {
    return run(SCRIPT, metadata, filters, environment);
  }

  /** The rows of a folder's ORC files, as the Arrow beside pyiceberg reads them. */
  static List<String> readOrc(Path folder) throws Exception {
    return run(
            """
        import glob, json, sys, pyarrow.orc
        print(json.dumps([[list(row.values()) for file in glob.glob(sys.argv[1] + "/*") for row in pyarrow.orc.read_table(file).to_pylist()]]))
        """,
            folder.toString(),
            List.of(),
            Map.of())
        .get(0);
  }

  private static List<List<String>> run(
      String script, String table, List<String> filters, Map<String, String> environment)
      throws Exception {
    Path folder = Lake.folder("pyiceberg");
    List<String> command =
        new ArrayList<>(
            List.of(
                Trino.installation("pyiceberg").resolve("bin/python").toString(),
                "-c",
                script,
                table));
    command.addAll(filters);
    ProcessBuilder program =
        new ProcessBuilder(command).redirectOutput(folder.resolve("rows").toFile());
    program.environment().putAll(environment);
    try (Child python = Child.startPiped("pyiceberg", program, folder.resolve("log"))) {
      if (python.process().waitFor() != 0) {
        throw python.failure("failed");
      }
    }
    return Json.mapper()
        .readTree(folder.resolve("rows").toFile())
        .valueStream()
        .map(rows -> rows.valueStream().map(Object::toString).sorted().toList())
        .toList();
  }

  /** All rows of a table on local disk, through a REST catalog. */
  static List<String> readThrough(String url, String table) throws Exception {
    return read(
            url + " " + table,
            List.of("true"),
            Map.of(
                "AWS_ENDPOINT_URL_S3",
                "",
                "AWS_REGION",
                "",
                "AWS_ACCESS_KEY_ID",
                "",
                "AWS_SECRET_ACCESS_KEY",
                ""))
        .get(0);
  }
}
