package dev.calve.jobs.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.explain.Query;
import dev.calve.core.job.ExplainJob;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.convert.Safeguards;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Spark plans large predicates that are within a query's limits. */
@Tag("external")
class LargestPredicatesTest {
  private static String metadata;

  @BeforeAll
  static void convert(@TempDir Path folder) {
    Warehouse source = new Warehouse(folder, "parquet", "id:bigint", "");
    Warehouse.SPARK.range(0, 3, 1, 1).write().parquet(source.partition("").toString());
    metadata =
        source
            .convert(
                Warehouse.ENVIRONMENT,
                "file:" + folder.resolve("own"),
                Warehouse.options(false, VerifyLevel.SAMPLE),
                Safeguards.ALL)
            .staged()
            .metadata();
  }

  private static String list(String term, String separator, int count) {
    return IntStream.range(0, count)
        .mapToObj(term::formatted)
        .collect(Collectors.joining(separator));
  }

  static Stream<String> isPlanned() {
    return Stream.of(
        "(".repeat(100) + "id = 1" + list(" OR id = %d)", "", 100),
        list("id = %d", " OR ", 2_001),
        list("id <> -%d", " AND ", 300),
        "NOT ".repeat(496) + "id = 1",
        "id" + " + id".repeat(248) + " > 0",
        "CASE WHEN ".repeat(100) + "id = 1" + " THEN true END".repeat(100),
        "CASE id " + list("WHEN %d THEN 1", " ", 2_000) + " END = 1",
        "nullif(".repeat(8) + "id" + ", 9)".repeat(8) + " = 1",
        "id IN (" + list("%d", ",", 15_000) + ")");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void isPlanned(String where) {
    Query query = new Query(List.of(), where).checked();

    ExplainJob.Result result =
        Explain.run(Warehouse.job(), new ExplainJob(null, List.of(), metadata, query));

    assertThat(result.mistake()).isNull();
    assertThat(result.explanation().iceberg().files()).isEqualTo(1);
  }

  @Test
  void aPredicateThatOverflowsSparksStackIsTheUsersMistake() {
    Query query = new Query(List.of(), "NOT ".repeat(20_000) + "id = 1");

    ExplainJob.Result result =
        Explain.run(Warehouse.job(), new ExplainJob(null, List.of(), metadata, query));

    assertThat(result.mistake()).contains("too deeply nested");
  }
}
