package dev.calve.sandbox.servers.spark;

import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.types.StructField;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements from standard input, each on a thread of its own, until that input ends.
 *
 * <p>Messages are serialized arrays of JDK values. A request is {id, session, verb, text}; its
 * answer is {id, error, names, types, rows}.
 */
public final class Main {
  private final SparkSession root = SparkSession.builder().enableHiveSupport().getOrCreate();
  private final Map<String, SparkSession> sessions = new ConcurrentHashMap<>();
  private final ObjectOutputStream answers;

  private Main(ObjectOutputStream answers) {
    this.answers = answers;
  }

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    ObjectOutputStream answers = new ObjectOutputStream(System.out);
    answers.flush();
    System.setOut(System.err);
    Main main = new Main(answers);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (ObjectInputStream requests = new ObjectInputStream(System.in)) {
      while (true) {
        String[] request = (String[]) requests.readObject();
        threads.execute(() -> main.answer(request[0], request[1], request[2], request[3]));
      }
    } catch (EOFException done) {
      System.exit(0);
    }
  }

  private void answer(String id, String session, String verb, String text) {
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    List<@Nullable Object> rows = new ArrayList<>();
    String error = "";
    try {
      SparkSession spark = sessions.computeIfAbsent(session, unused -> root.newSession());
      SparkSession.setActiveSession(spark);
      switch (verb) {
        case "sql" -> {
          Dataset<Row> result = spark.sql(text);
          for (StructField field : result.schema().fields()) {
            names.add(field.name());
            types.add(field.dataType().catalogString());
          }
          result.collectAsList().forEach(row -> rows.add(Values.plain(row)));
        }
        case "hive" ->
            ((HiveExternalCatalog) spark.sharedState().externalCatalog().unwrapped())
                .client()
                .runSqlHive(text);
        case "write" -> {
          String[] parts = text.split("\n", 2);
          write(spark.sql(parts[1]), parts[0]);
        }
        case "owner" -> {
          String[] words = text.split("[. ]", 3);
          setOwner(words[0], words[1], words[2]);
        }
        case "set" -> {
          String[] setting = text.split("=", 2);
          spark.conf().set(setting[0], setting[1]);
        }
        case "close" -> sessions.remove(session);
        default -> throw new IllegalArgumentException("Unknown verb " + verb);
      }
    } catch (Throwable failure) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      error = trace.toString();
    }
    send(new Object[] {id, error, names, types, rows});
  }

  /** Neither Spark's SQL nor Hive 2's can. */
  private void setOwner(String database, String name, String owner) throws TException {
    HiveMetaStoreClient metastore =
        new HiveMetaStoreClient(
            new HiveConf(root.sparkContext().hadoopConfiguration(), HiveConf.class));
    try {
      Table table = metastore.getTable(database, name);
      table.setOwner(owner);
      metastore.alter_table(database, name, table);
    } finally {
      metastore.close();
    }
  }

  private static void write(Dataset<Row> rows, String calls) throws NoSuchTableException {
    DataFrameWriter<Row> writer = rows.write();
    for (String call : calls.split(", ", -1)) {
      String[] words = call.split(" ", -1);
      switch (words[0]) {
        case "mode" -> writer.mode(words[1]);
        case "format" -> writer.format(words[1]);
        case "option" -> writer.option(words[1], words[2]);
        case "partitionBy" -> writer.partitionBy(Arrays.copyOfRange(words, 1, words.length));
        case "save" -> writer.save(words[1]);
        case "insertInto" -> writer.insertInto(words[1]);
        case "saveAsTable" -> writer.saveAsTable(words[1]);
        case "overwritePartitions" -> rows.writeTo(words[1]).overwritePartitions();
        default -> throw new IllegalArgumentException("Unknown call " + call);
      }
    }
  }

  private synchronized void send(Object[] answer) {
    try {
      answers.writeObject(answer);
      answers.reset();
      answers.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
