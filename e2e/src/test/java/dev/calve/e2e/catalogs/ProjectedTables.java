package dev.calve.e2e.catalogs;

import static dev.calve.e2e.catalogs.TrinoLake.request;
import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Athena's partition projection on moto's Glue and MinIO, modelled on the log tables of Athena's
 * guide. Trino, which follows the same properties, is the measure.
 */
abstract class ProjectedTables {
  private static final String OPENX = "org.openx.data.jsonserde.JsonSerDe";
  private static final String TODAY = daysAgo(0);
  private static Engine engine;

  private String table;

  @BeforeAll
  static void start() {
    engine = Lake.openEngine("glue", Map.of(), TrinoLake.AWS.environment);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  private static String daysAgo(int days) {
    return DateTimeFormatter.ofPattern("yyyy/MM/dd")
        .format(LocalDate.now(ZoneOffset.UTC).minusDays(days));
  }

  private String folder() {
    return "s3://lake/lake/" + table;
  }

  /** Each setting is "key=value", without the prefix of a projection's properties. */
  private void create(
      String name, Layout layout, String keys, String template, String... settings) {
    table = name;
    Map<String, String> properties =
        new HashMap<>(
            Map.of(
                "EXTERNAL",
                "TRUE",
                "projection.enabled",
                "true",
                "storage.location.template",
                folder() + template));
    Stream.of(settings)
        .map(pair -> pair.split("=", 2))
        .forEach(
            pair ->
                properties.put(
                    (pair[0].startsWith("skip.") ? "" : "projection.") + pair[0], pair[1]));
    TrinoLake.AWS.glue.createTable(
        r ->
            r.databaseName("lake")
                .tableInput(
                    t ->
                        t.name(name)
                            .tableType("EXTERNAL_TABLE")
                            .parameters(properties)
                            .partitionKeys(Aws.columns(TrinoLake.columns(keys)))
                            .storageDescriptor(Aws.storage(folder(), layout))));
  }

  private void put(String path, String content) {
    TrinoLake.AWS.storage.write(folder() + "/" + path, content.getBytes(StandardCharsets.UTF_8));
  }

  private List<String> sql(String... statements) {
    return TrinoLake.sql("glue", table, statements);
  }

  private List<String> rows() {
    return sql("SELECT * FROM ${t}");
  }

  private TableStatus run(Action action, Code... accepted) {
    return engine.run(request(action, table, accepted), ProgressListener.NONE);
  }

  @Test
  void cloudTrailsFoldersAreFollowedThereAndBack() {
    create(
        "trail",
        TrinoLake.layout(OPENX, "eventname:string,useridentity:struct<type:string>", Map.of()),
        "region:string,timestamp:string",
        "/AWSLogs/1/CloudTrail/${region}/${timestamp}",
        "region.type=enum",
        "region.values=us-east-1,eu-west-1",
        "timestamp.type=date",
        "timestamp.format=yyyy/MM/dd",
        "timestamp.range=NOW-5DAYS,NOW",
        "timestamp.interval=1",
        "timestamp.interval.unit=DAYS");
    String event = "{\"eventName\":\"%s\",\"userIdentity\":{\"type\":\"Root\"}}\n";
    put("AWSLogs/1/CloudTrail/us-east-1/" + daysAgo(2) + "/a.json", event.formatted("Get"));
    put("AWSLogs/1/CloudTrail/eu-west-1/" + daysAgo(1) + "/a.json", event.formatted("Put"));
    put("AWSLogs/1/CloudTrail/eu-west-1/" + daysAgo(9) + "/a.json", event.formatted("TooOld"));
    put("AWSLogs/1/CloudTrail/ap-south-1/" + TODAY + "/a.json", event.formatted("Elsewhere"));
    List<String> before = rows();

    TableStatus converted = expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(codes(converted)).contains(Code.PROJECTION_ENDS);
    assertThat(converted.findings())
        .filteredOn(finding -> finding.code() == Code.UNREGISTERED_FOLDERS)
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).contains("ap-south-1", daysAgo(9)));
    assertThat(rows()).hasSize(2).isEqualTo(before);

    put("AWSLogs/1/CloudTrail/us-east-1/" + TODAY + "/b.json", event.formatted("Late"));
    expect(
        engine.status(new TableName("lake", table), Options.DEFAULTS),
        Phase.CONVERTED,
        Code.LATE_FILES);
    expect(run(Action.SYNC), Phase.CONVERTED);
    assertThat(rows()).hasSize(3);

    sql("INSERT INTO ${t} VALUES ('Mars', NULL, 'mars-1', '" + TODAY + "')");
    assertThat(codes(run(Action.ROLLBACK))).contains(Code.CANNOT_ROLL_BACK);
    sql(
        "DELETE FROM ${t} WHERE eventname IN ('Mars', 'Get')",
        "INSERT INTO ${t} VALUES ('New', ROW('User'), 'eu-west-1', '" + TODAY + "')");
    List<String> after = rows();
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(rows()).hasSize(3).isEqualTo(after);
  }

  @Test
  void cloudTrailsOwnFormatConvertsButTakesNoRowsBack() {
    create(
        "logs",
        new Layout(
            TrinoLake.columns(
                "eventname:string,requestparameters:string,readonly:string,resources:array<struct<arn:string>>"),
            "com.amazon.emr.cloudtrail.CloudTrailInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
            "org.apache.hive.hcatalog.data.JsonSerDe",
            Map.of(),
            List.of()),
        "timestamp:string",
        "/${timestamp}",
        "timestamp.type=date",
        "timestamp.format=yyyy/MM/dd",
        "timestamp.range=2020/01/01,NOW");
    put(
        TODAY + "/a.json",
        """
    {"Records":[{"eventName":"Get","requestParameters":{"bucketName":"b"},"readOnly":true,\
    "resources":[{"ARN":"arn:b"}]},{"eventName":"Login","requestParameters":null}]}""");

    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(
            sql(
                "SELECT concat_ws(' ', eventname, json_extract_scalar(requestparameters, '$.bucketName'), readonly, resources[1].arn) FROM ${t}"))
        .containsExactlyInAnyOrder("[\"Get b true arn:b\"]", "[\"Login\"]");

    sql("INSERT INTO ${t} (eventname, timestamp) VALUES ('New', '" + TODAY + "')");
    assertThat(codes(run(Action.ROLLBACK))).contains(Code.CANNOT_ROLL_BACK);
    sql("DELETE FROM ${t} WHERE eventname = 'New'");
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
  }

  @Test
  void aLoadBalancersRegisteredPartitionsMustAgree() {
    Layout layout =
        TrinoLake.layout(
            "org.apache.hadoop.hive.serde2.RegexSerDe",
            "type:string,elb_status_code:int,request:string",
            Map.of("input.regex", "([^ ]*) ([-0-9]*) \"([^\"]*)\""));
    create(
        "alb",
        layout,
        "day:string",
        "/elasticloadbalancing/us-east-1/${day}",
        "day.type=date",
        "day.format=yyyy/MM/dd",
        "day.range=" + daysAgo(3) + ",NOW",
        "day.interval=1",
        "day.interval.unit=DAYS");
    put("elasticloadbalancing/us-east-1/" + daysAgo(1) + "/a.log", "https 200 \"GET /\"\n");
    put("elasticloadbalancing/us-east-1/" + TODAY + "/a.log", "h2 404 \"GET /x\"\n");
    List<String> before = rows();
    Consumer<String> register =
        day ->
            TrinoLake.AWS.glue.createPartition(
                r ->
                    r.databaseName("lake")
                        .tableName(table)
                        .partitionInput(
                            p ->
                                p.values(day)
                                    .storageDescriptor(
                                        Aws.storage(
                                            folder() + "/elasticloadbalancing/us-east-1/" + day,
                                            layout))));

    register.accept(TODAY);
    expect(run(Action.MIGRATE), Phase.BLOCKED, Code.ENGINES_DISAGREE);
    register.accept(daysAgo(1));
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows()).hasSize(2).isEqualTo(before);
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(
            TrinoLake.AWS
                .glue
                .getPartitions(r -> r.databaseName("lake").tableName(table))
                .partitions())
        .hasSize(2);
  }

  @Test
  void flowLogsWithAnInjectedAccountAndAHugeRange() {
    create(
        "flows",
        TrinoLake.layout(
            TrinoLake.TEXT, "srcaddr:string,packets:bigint", Map.of("field.delim", " ")),
        "accid:string,day:string,hour:int",
        "/AWSLogs/${accid}/vpcflowlogs/${day}/${hour}/",
        "skip.header.line.count=1",
        "accid.type=injected",
        "day.type=date",
        "day.format=yyyy/MM/dd",
        "day.range=0001/01/01,9999/12/31",
        "hour.type=integer",
        "hour.range=0,2000000000",
        "hour.digits=2");
    put("AWSLogs/111/vpcflowlogs/2024-02-29/07/a.log", "srcaddr packets\n10.0.0.9 1\n");
    expect(run(Action.MIGRATE), Phase.BLOCKED, Code.UNREGISTERED_PARTITIONS);

    put("AWSLogs/111/vpcflowlogs/2024/02/29/07/a.log", "srcaddr packets\n10.0.0.1 5\n");
    put("AWSLogs/222/vpcflowlogs/2024/03/01/23/a.log", "srcaddr packets\n10.0.0.2 6\n");
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    // Trino would enumerate these ranges.
    assertThat(rows())
        .containsExactly(
            "[\"10.0.0.1\",5,\"111\",\"2024/02/29\",7]",
            "[\"10.0.0.2\",6,\"222\",\"2024/03/01\",23]");
  }
}
