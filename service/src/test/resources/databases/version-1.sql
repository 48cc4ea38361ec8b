-- Schema version 1, as `calve serve` of release 0.1.0 left it on a real metastore and Kafka:
-- paused, with the broker down and one request running. Dumped by H2's SCRIPT from a copy of the
-- open database; only the warehouse's path was shortened. Never edit or regenerate this file.
CREATE USER IF NOT EXISTS "" PASSWORD '' ADMIN;
CREATE CACHED TABLE "public"."flyway_schema_history"(
    "installed_rank" INTEGER NOT NULL,
    "version" CHARACTER VARYING(50),
    "description" CHARACTER VARYING(200) NOT NULL,
    "type" CHARACTER VARYING(20) NOT NULL,
    "script" CHARACTER VARYING(1000) NOT NULL,
    "checksum" INTEGER,
    "installed_by" CHARACTER VARYING(100) NOT NULL,
    "installed_on" TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "execution_time" INTEGER NOT NULL,
    "success" BOOLEAN NOT NULL
);
ALTER TABLE "public"."flyway_schema_history" ADD CONSTRAINT "public"."flyway_schema_history_pk" PRIMARY KEY("installed_rank");
INSERT INTO "public"."flyway_schema_history" VALUES
(-1, NULL, '<< Flyway Schema History table created >>', 'TABLE', '', NULL, '', TIMESTAMP '2026-12-26 09:28:55.852586', 0, TRUE),
(1, '1', 'tables and queue', 'SQL', 'V1__tables_and_queue.sql', 1600061968, '', TIMESTAMP '2026-12-26 09:28:55.940812', 34, TRUE);
CREATE INDEX "public"."flyway_schema_history_s_idx" ON "public"."flyway_schema_history"("success" NULLS FIRST);
CREATE CACHED TABLE "public"."table_state"(
    "name" CHARACTER VARYING NOT NULL,
    "phase" CHARACTER VARYING NOT NULL,
    "owner" CHARACTER VARYING,
    "bytes" BIGINT NOT NULL,
    "dropped" BOOLEAN NOT NULL,
    "updated_at" BIGINT NOT NULL,
    "status" CHARACTER VARYING NOT NULL,
    "basis" CHARACTER VARYING NOT NULL,
    "attempt" CHARACTER VARYING DEFAULT '' NOT NULL,
    "retry_at" BIGINT DEFAULT 0 NOT NULL,
    "last_write" BIGINT DEFAULT 0 NOT NULL
);
ALTER TABLE "public"."table_state" ADD CONSTRAINT "public"."CONSTRAINT_2" PRIMARY KEY("name");
INSERT INTO "public"."table_state" VALUES
('web.back', 'ROLLED_BACK', 'root', 280, FALSE, 1798277348273, '{"catalog":"default","table":"web.back","phase":"rolled-back","format":"hive","canRollBack":false,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:08.273Z","findings":[],"summary":"Rolled back to Hive.","history":[]}', '988146efb6d4d554fa36869aa36b31ff', '', 0, 0),
('web.clicks', 'SHADOWING', 'root', 280, FALSE, 1798277346930, '{"catalog":"default","table":"web.clicks","phase":"shadowing","format":"hive","canRollBack":false,"owner":"root","sequence":4,"updatedAt":"2026-12-26T09:29:06.930Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."},{"code":"ACCESS_GRANTS","severity":"info","message":"The snapshot shows the table''s rows under another name. Ranger, Lake Formation and IAM grants, masks and row filters on web.clicks do not apply to it, while those on its database do.","remedy":"If the table has grants of its own, give the snapshot the same."}],"summary":"Built the snapshot web.clicks_iceberg from 1 file.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:48.263Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"full","verifiedAt":"2026-12-26T09:29:06.704520286Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[]}', '269fe5746cacc725cadb5a2abbd82a08', '', 0, 0),
('sales.text', 'BLOCKED', 'root', 2, FALSE, 1798277344052, '{"catalog":"default","table":"sales.text","phase":"blocked","format":"hive","canRollBack":false,"owner":"root","sequence":3,"updatedAt":"2026-12-26T09:29:04.052Z","findings":[{"code":"FILE_FORMAT","severity":"blocker","message":"Iceberg would misread 1 file, and a rewrite would copy 2 B: it is read with LazySimpleSerDe, and Iceberg has no such format (file:/warehouse/sales/text/part-00000-a75f1824-3f16-4a74-9699-32f04f3f6332-c000).","remedy":"Allow the rewrite with --allow-rewrite, or allowRewrite in the policy. The source files stay as they are."},{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."}],"summary":"It was left as it was.","plan":{"strategy":"rewrite","partitions":0,"files":1,"bytes":2,"filesToRewrite":1,"bytesToRewrite":2,"lastWrite":"2026-12-26T09:28:52.307Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"}]},"history":[]}', '511f575693195ba921e252c2ccafec6e', 'd2cbe550df5e1abb0a081fa1a3242201', 1798363744056, 1798277332307),
('web.final', 'FINALIZED', 'root', 280, FALSE, 1798277350189, '{"catalog":"default","table":"web.final","phase":"finalized","format":"iceberg","canRollBack":false,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:10.189Z","findings":[],"summary":"Finalized: Iceberg owns the files.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:49.479Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:08.839588578Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[]}', 'a4ee89555e89f829c54ee0bbab7c09e5', '', 0, 0);
INSERT INTO "public"."table_state" VALUES
('web.gone', 'HIVE', 'root', 0, TRUE, 1798277358157, '{"catalog":"default","table":"web.gone","phase":"hive","format":"hive","canRollBack":false,"owner":"root","sequence":1,"updatedAt":"2026-12-26T09:29:00Z","findings":[],"summary":"No rule matches the table.","history":[]}', '', '', 0, 0),
('sales.orders', 'CONVERTED', 'root', 280, FALSE, 1798277345957, '{"catalog":"default","table":"sales.orders","phase":"converted","format":"iceberg","canRollBack":true,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:05.957Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."}],"summary":"Evolved: add column city string.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:47.115Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:04.470188672Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[],"evolution":{"changes":["add column city string"],"partitionBy":["dt"],"filesToRewrite":0,"bytesToRewrite":0}}', 'a778a26b3395233c31ad90170aa59a37', 'b0fed045ce19e3c47808923b577cb2a2', 1798363745212, 1798277327115),
('web.plain', 'BLOCKED', 'root', 0, FALSE, 1798277355220, '{"catalog":"default","table":"web.plain","phase":"blocked","format":"hive","canRollBack":false,"owner":"root","sequence":2,"updatedAt":"2026-12-26T09:29:15.220Z","findings":[{"code":"NOT_ICEBERG","severity":"blocker","message":"Only an Iceberg table can be evolved.","remedy":"Convert it first, with calve migrate."}],"summary":"Nothing was changed.","history":[]}', '2435cbffd8017385212297fa9e3e249c', '', 0, 0),
('web.waiting', 'QUEUED', 'root', 0, FALSE, 1798277363275, '{"catalog":"default","table":"web.waiting","phase":"queued","format":"hive","canRollBack":false,"owner":"root","sequence":2,"updatedAt":"2026-12-26T09:29:23.275Z","findings":[],"summary":"A request waits for its turn.","history":[]}', '01361c60c64fa87d92d0a4bea84ed3cc', '', 0, 0),
('web.running', 'CONVERTING', 'root', 0, FALSE, 1798277358412, '{"catalog":"default","table":"web.running","phase":"converting","format":"hive","canRollBack":false,"owner":"root","sequence":3,"updatedAt":"2026-12-26T09:29:18.412Z","findings":[],"history":[]}', '', '', 0, 0),
('sales.fresh', 'QUEUED', 'root', 0, FALSE, 1798277360550, '{"catalog":"default","table":"sales.fresh","phase":"queued","format":"hive","canRollBack":false,"owner":"root","sequence":1,"updatedAt":"2026-12-26T09:29:20.550Z","findings":[],"summary":"Rule 1 (sales.*) says to convert the table in place.","history":[]}', '3c8e7c0537ba7c50a5013c1e4cf87f84', '', 0, 1798277359235);
CREATE INDEX "public"."table_state_phase" ON "public"."table_state"("phase" NULLS FIRST, "name" NULLS FIRST, "dropped" NULLS FIRST, "bytes" NULLS FIRST);
CREATE INDEX "public"."table_state_owner" ON "public"."table_state"("owner" NULLS FIRST, "name" NULLS FIRST);
CREATE CACHED TABLE "public"."table_finding"(
    "code" CHARACTER VARYING NOT NULL,
    "name" CHARACTER VARYING NOT NULL,
    "severity" CHARACTER VARYING NOT NULL,
    "remedy" CHARACTER VARYING NOT NULL
);
ALTER TABLE "public"."table_finding" ADD CONSTRAINT "public"."CONSTRAINT_E" PRIMARY KEY("code", "name");
INSERT INTO "public"."table_finding" VALUES
('BECOMES_EXTERNAL', 'sales.text', 'WARNING', 'Change such jobs to INSERT OVERWRITE or REPLACE TABLE.'),
('RECENT_WRITES', 'sales.text', 'WARNING', 'Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table.'),
('FILE_FORMAT', 'sales.text', 'BLOCKER', 'Allow the rewrite with --allow-rewrite, or allowRewrite in the policy. The source files stay as they are.'),
('BECOMES_EXTERNAL', 'sales.orders', 'WARNING', 'Change such jobs to INSERT OVERWRITE or REPLACE TABLE.'),
('RECENT_WRITES', 'sales.orders', 'WARNING', 'Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table.'),
('HIVE_ENGINE_READERS', 'sales.orders', 'INFO', 'If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename.'),
('BECOMES_EXTERNAL', 'web.clicks', 'WARNING', 'Change such jobs to INSERT OVERWRITE or REPLACE TABLE.'),
('RECENT_WRITES', 'web.clicks', 'WARNING', 'Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table.'),
('ACCESS_GRANTS', 'web.clicks', 'INFO', 'If the table has grants of its own, give the snapshot the same.'),
('HIVE_ENGINE_READERS', 'web.clicks', 'INFO', 'If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename.'),
('NOT_ICEBERG', 'web.plain', 'BLOCKER', 'Convert it first, with calve migrate.');
CREATE INDEX "public"."table_finding_name" ON "public"."table_finding"("name" NULLS FIRST);
CREATE CACHED TABLE "public"."history"(
    "id" BIGINT GENERATED BY DEFAULT AS IDENTITY(START WITH 1 RESTART WITH 33) NOT NULL,
    "name" CHARACTER VARYING NOT NULL,
    "happened_at" BIGINT NOT NULL,
    "phase" CHARACTER VARYING NOT NULL,
    "message" CHARACTER VARYING NOT NULL
);
ALTER TABLE "public"."history" ADD CONSTRAINT "public"."CONSTRAINT_3" PRIMARY KEY("id");
INSERT INTO "public"."history" VALUES
(1, 'web.back', 1798277339657, 'HIVE', 'No rule matches the table.'),
(2, 'web.clicks', 1798277339709, 'HIVE', 'No rule matches the table.'),
(3, 'web.final', 1798277339809, 'HIVE', 'No rule matches the table.'),
(4, 'sales.text', 1798277339825, 'QUEUED', 'Rule 1 (sales.*) says to convert the table in place.'),
(5, 'web.gone', 1798277340010, 'HIVE', 'No rule matches the table.'),
(6, 'sales.orders', 1798277340047, 'QUEUED', 'Rule 1 (sales.*) says to convert the table in place.'),
(7, 'web.plain', 1798277340047, 'HIVE', 'No rule matches the table.'),
(8, 'web.waiting', 1798277340096, 'HIVE', 'No rule matches the table.'),
(9, 'web.running', 1798277340129, 'HIVE', 'No rule matches the table.'),
(10, 'sales.text', 1798277340459, 'CONVERTING', ''),
(11, 'sales.orders', 1798277340462, 'CONVERTING', ''),
(12, 'sales.text', 1798277344055, 'BLOCKED', 'Iceberg would misread 1 file, and a rewrite would copy 2 B: it is read with LazySimpleSerDe, and Iceberg has no such format (file:/warehouse/sales/text/part-00000-a75f1824-3f16-4a74-9699-32f04f3f6332-c000).'),
(13, 'sales.orders', 1798277345211, 'CONVERTED', 'Converted 1 file with 1 row.'),
(14, 'sales.orders', 1798277345807, 'EVOLVING', 'Going to add column city string.'),
(15, 'sales.orders', 1798277345958, 'CONVERTED', 'Evolved: add column city string.'),
(16, 'web.clicks', 1798277346153, 'QUEUED', 'A request waits for its turn.'),
(17, 'web.clicks', 1798277346199, 'CONVERTING', ''),
(18, 'web.clicks', 1798277346934, 'SHADOWING', 'Built the snapshot web.clicks_iceberg from 1 file.'),
(19, 'web.back', 1798277347047, 'QUEUED', 'A request waits for its turn.'),
(20, 'web.back', 1798277347062, 'CONVERTING', ''),
(21, 'web.back', 1798277347566, 'CONVERTED', 'Converted 1 file with 1 row.'),
(22, 'web.back', 1798277348274, 'ROLLED_BACK', 'Rolled back to Hive.'),
(23, 'web.final', 1798277348589, 'QUEUED', 'A request waits for its turn.'),
(24, 'web.final', 1798277348609, 'CONVERTING', ''),
(25, 'web.final', 1798277349095, 'CONVERTED', 'Converted 1 file with 1 row.'),
(26, 'web.final', 1798277350190, 'FINALIZED', 'Finalized: Iceberg owns the files.'),
(27, 'web.plain', 1798277355223, 'BLOCKED', 'Only an Iceberg table can be evolved.'),
(28, 'web.gone', 1798277358164, 'HIVE', 'The table left the catalog.'),
(29, 'web.running', 1798277358396, 'QUEUED', 'A request waits for its turn.'),
(30, 'web.running', 1798277358413, 'CONVERTING', ''),
(31, 'sales.fresh', 1798277360551, 'QUEUED', 'Rule 1 (sales.*) says to convert the table in place.'),
(32, 'web.waiting', 1798277363276, 'QUEUED', 'A request waits for its turn.');
CREATE INDEX "public"."history_name" ON "public"."history"("name" NULLS FIRST, "id" NULLS FIRST);
CREATE CACHED TABLE "public"."outbox"(
    "id" BIGINT GENERATED BY DEFAULT AS IDENTITY(START WITH 1 RESTART WITH 33) NOT NULL,
    "record_key" CHARACTER VARYING NOT NULL,
    "payload" CHARACTER VARYING NOT NULL
);
ALTER TABLE "public"."outbox" ADD CONSTRAINT "public"."CONSTRAINT_C" PRIMARY KEY("id");
INSERT INTO "public"."outbox" VALUES
(31, 'default/web.waiting', '{"catalog":"default","table":"web.waiting","phase":"queued","format":"hive","canRollBack":false,"owner":"root","sequence":2,"updatedAt":"2026-12-26T09:29:23.275Z","findings":[],"summary":"A request waits for its turn.","history":[]}');
CREATE CACHED TABLE "public"."look"(
    "name" CHARACTER VARYING NOT NULL,
    "due_at" BIGINT NOT NULL,
    "turn" BIGINT NOT NULL,
    "hint" INTEGER NOT NULL,
    "marks" BIGINT NOT NULL,
    "failures" INTEGER NOT NULL
);
ALTER TABLE "public"."look" ADD CONSTRAINT "public"."CONSTRAINT_32" PRIMARY KEY("name");
INSERT INTO "public"."look" VALUES
('web.running', 1798277359267, 1798280959267, 1, 0, 0);
CREATE INDEX "public"."look_turn" ON "public"."look"("turn" NULLS FIRST);
CREATE INDEX "public"."look_turn_descending" ON "public"."look"("turn" DESC NULLS LAST);
CREATE CACHED TABLE "public"."request"(
    "id" CHARACTER VARYING NOT NULL,
    "caller" CHARACTER VARYING NOT NULL,
    "idempotency_key" CHARACTER VARYING NOT NULL,
    "body" CHARACTER VARYING NOT NULL,
    "created_at" BIGINT NOT NULL
);
ALTER TABLE "public"."request" ADD CONSTRAINT "public"."CONSTRAINT_4" PRIMARY KEY("id");
INSERT INTO "public"."request" VALUES
('a2dfac62-9fcc-4a91-bf24-049aea61de4f', 'local', 'f337b904-8ef4-4546-b6e6-2aa1b668467b', '{"table":"sales.orders","action":"evolve","dryRun":false,"allowRewrite":false,"addColumn":["city=string"],"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277345410),
('745ef811-2150-466c-9010-544c753c218a', 'local', '4cb3a6c3-9ea4-436a-856f-247a108d903d', '{"table":"web.clicks","action":"snapshot","dryRun":false,"allowRewrite":false,"verify":"full","rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277346075),
('658f93c7-413a-4560-8a00-b630fcd361a1', 'local', '8f068ba8-5da2-43d8-97c7-6823603e8298', '{"table":"web.back","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277347010),
('4e321ae7-34ba-411f-ab3d-93e16e38f768', 'local', 'a8e99df2-c6cf-48de-9956-942bad82b04c', '{"table":"web.back","action":"rollback","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"to":"cutover","yes":false}', 1798277347644),
('438cd5c9-2795-4bbe-a3d5-d62e42e58e17', 'local', '02794ddc-ffeb-4288-a9e4-29df8c9ddf4c', '{"table":"web.final","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277348411),
('177d047d-73ce-4ef5-a41b-9a8c7fea7d01', 'local', '19ab0c8f-1663-47cd-abce-8a6a1be1000b', '{"table":"web.final","action":"finalize","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277349167),
('1e7ac9ff-e620-4ad8-a29c-d8244dc82c91', 'local', '3fbc1a3b-a4fe-4824-85e6-43cd0a90f61e', '{"table":"web.plain","action":"explain","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"where":"id = 1","dropMissing":false,"yes":false}', 1798277350273),
('aae5ed7d-36b5-4139-a69d-9b5caae6cd01', 'local', 'c6d630c6-3504-4490-b7a9-2fb05029aa2a', '{"table":"web.plain","action":"evolve","dryRun":false,"allowRewrite":false,"dropColumn":["id"],"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277354939),
('e4963b16-9fea-4ab5-a80b-433291f29e51', 'local', 'f7c0fae7-43e2-4449-8eed-80ac9dc3a8d9', '{"table":"web.running","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277358262),
('ddf0f2ac-fce1-49aa-8cbc-225da5f8b90c', 'local', 'nightly-7', '{"table":"web.waiting","action":"migrate","dryRun":false,"allowRewrite":true,"sourceZone":"Europe/Berlin","rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277362148),
('8385b41c-45ce-47e5-b507-b41c3c28cc2a', 'local', '5d7c425c-77b0-4645-82c0-bb66f1b5c67e', '{"table":"web.plain","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}', 1798277363417);
CREATE INDEX "public"."request_created" ON "public"."request"("created_at" DESC NULLS LAST);
CREATE CACHED TABLE "public"."job"(
    "id" BIGINT GENERATED BY DEFAULT AS IDENTITY(START WITH 1 RESTART WITH 33) NOT NULL,
    "request_id" CHARACTER VARYING,
    "name" CHARACTER VARYING NOT NULL,
    "action" CHARACTER VARYING NOT NULL,
    "state" CHARACTER VARYING NOT NULL,
    "priority" INTEGER NOT NULL,
    "created_at" BIGINT NOT NULL,
    "due_at" BIGINT NOT NULL,
    "attempts" INTEGER DEFAULT 0 NOT NULL,
    "lengthy" BOOLEAN DEFAULT FALSE NOT NULL,
    "cancelling" BOOLEAN DEFAULT FALSE NOT NULL,
    "started_at" BIGINT,
    "progress" CHARACTER VARYING,
    "seconds_left" BIGINT,
    "error" CHARACTER VARYING,
    "wrong_usage" BOOLEAN DEFAULT FALSE NOT NULL,
    "result" CHARACTER VARYING
);
ALTER TABLE "public"."job" ADD CONSTRAINT "public"."CONSTRAINT_1" PRIMARY KEY("id");
INSERT INTO "public"."job" VALUES
(3, 'a2dfac62-9fcc-4a91-bf24-049aea61de4f', 'sales.orders', 'evolve', 'DONE', 0, 1798277345412, 1798277345412, 1, FALSE, FALSE, 1798277345493, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"sales.orders","phase":"converted","format":"iceberg","canRollBack":true,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:05.957Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."}],"summary":"Evolved: add column city string.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:47.115Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:04.470188672Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[{"at":"2026-12-26T09:29:00.468807919Z","phase":"converting","message":"Began to convert."},{"at":"2026-12-26T09:29:04.510786176Z","phase":"converting","message":"Built and verified 1 file."},{"at":"2026-12-26T09:29:05.119812350Z","phase":"converted","message":"Converted 1 file with 1 row."}],"evolution":{"changes":["add column city string"],"partitionBy":["dt"],"filesToRewrite":0,"bytesToRewrite":0}}'),
(4, '745ef811-2150-466c-9010-544c753c218a', 'web.clicks', 'snapshot', 'DONE', 0, 1798277346076, 1798277346076, 1, FALSE, FALSE, 1798277346112, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.clicks","phase":"shadowing","format":"hive","canRollBack":false,"owner":"root","sequence":4,"updatedAt":"2026-12-26T09:29:06.930Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."},{"code":"ACCESS_GRANTS","severity":"info","message":"The snapshot shows the table''s rows under another name. Ranger, Lake Formation and IAM grants, masks and row filters on web.clicks do not apply to it, while those on its database do.","remedy":"If the table has grants of its own, give the snapshot the same."}],"summary":"Built the snapshot web.clicks_iceberg from 1 file.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:48.263Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"full","verifiedAt":"2026-12-26T09:29:06.704520286Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[{"at":"2026-12-26T09:29:06.758896990Z","phase":"shadowing","message":"Built the snapshot web.clicks_iceberg from 1 file."}]}');
INSERT INTO "public"."job" VALUES
(5, '658f93c7-413a-4560-8a00-b630fcd361a1', 'web.back', 'migrate', 'DONE', 0, 1798277347010, 1798277347010, 1, FALSE, FALSE, 1798277347029, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.back","phase":"converted","format":"iceberg","canRollBack":true,"owner":"root","sequence":4,"updatedAt":"2026-12-26T09:29:07.564Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."}],"summary":"Converted 1 file with 1 row.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:48.875Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:07.322135063Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[{"at":"2026-12-26T09:29:07.063842767Z","phase":"converting","message":"Began to convert."},{"at":"2026-12-26T09:29:07.373273978Z","phase":"converting","message":"Built and verified 1 file."},{"at":"2026-12-26T09:29:07.505202009Z","phase":"converted","message":"Converted 1 file with 1 row."}]}'),
(6, '4e321ae7-34ba-411f-ab3d-93e16e38f768', 'web.back', 'rollback', 'DONE', 0, 1798277347645, 1798277347645, 1, FALSE, FALSE, 1798277347950, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.back","phase":"rolled-back","format":"hive","canRollBack":false,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:08.273Z","findings":[],"summary":"Rolled back to Hive.","history":[{"at":"2026-12-26T09:29:07.063842767Z","phase":"converting","message":"Began to convert."},{"at":"2026-12-26T09:29:07.373273978Z","phase":"converting","message":"Built and verified 1 file."},{"at":"2026-12-26T09:29:07.505202009Z","phase":"converted","message":"Converted 1 file with 1 row."},{"at":"2026-12-26T09:29:08.064746809Z","phase":"converted","message":"Began to roll back."},{"at":"2026-12-26T09:29:08.247740557Z","phase":"rolled-back","message":"Rolled back to Hive."}]}'),
(7, '438cd5c9-2795-4bbe-a3d5-d62e42e58e17', 'web.final', 'migrate', 'DONE', 0, 1798277348412, 1798277348412, 1, FALSE, FALSE, 1798277348561, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.final","phase":"converted","format":"iceberg","canRollBack":true,"owner":"root","sequence":4,"updatedAt":"2026-12-26T09:29:09.092Z","findings":[{"code":"BECOMES_EXTERNAL","severity":"warning","message":"The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.","remedy":"Change such jobs to INSERT OVERWRITE or REPLACE TABLE."},{"code":"RECENT_WRITES","severity":"warning","message":"The table was written on 2026-12-26, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails.","remedy":"Give its writers Iceberg''s catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."},{"code":"HIVE_ENGINE_READERS","severity":"info","message":"The converted entry keeps its partition keys. Spark and Trino ignore them; Hive''s own engine misreads them.","remedy":"If this table is queried through Hive itself, convert it with --conf calve.metastore.swap=rename."}],"summary":"Converted 1 file with 1 row.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:49.479Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:08.839588578Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[{"at":"2026-12-26T09:29:08.610348472Z","phase":"converting","message":"Began to convert."},{"at":"2026-12-26T09:29:08.884594279Z","phase":"converting","message":"Built and verified 1 file."},{"at":"2026-12-26T09:29:09.054263169Z","phase":"converted","message":"Converted 1 file with 1 row."}]}');
INSERT INTO "public"."job" VALUES
(8, '177d047d-73ce-4ef5-a41b-9a8c7fea7d01', 'web.final', 'finalize', 'DONE', 0, 1798277349167, 1798277349167, 1, FALSE, FALSE, 1798277349174, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.final","phase":"finalized","format":"iceberg","canRollBack":false,"owner":"root","sequence":5,"updatedAt":"2026-12-26T09:29:10.189Z","findings":[],"summary":"Finalized: Iceberg owns the files.","plan":{"strategy":"reference","partitions":1,"files":1,"bytes":280,"filesToRewrite":0,"bytesToRewrite":0,"lastWrite":"2026-12-26T09:28:49.479Z","columns":[{"name":"id","hiveType":"int","icebergType":"int"},{"name":"dt","hiveType":"string","icebergType":"string"}]},"evidence":{"level":"sample","verifiedAt":"2026-12-26T09:29:08.839588578Z","partitions":1,"files":1,"rows":1,"shapes":1,"filesCompared":1,"rowsCompared":1,"filteredReads":2,"checksum":"9c01edba3dc68a03"},"history":[{"at":"2026-12-26T09:29:08.610348472Z","phase":"converting","message":"Began to convert."},{"at":"2026-12-26T09:29:08.884594279Z","phase":"converting","message":"Built and verified 1 file."},{"at":"2026-12-26T09:29:09.054263169Z","phase":"converted","message":"Converted 1 file with 1 row."},{"at":"2026-12-26T09:29:10.132277503Z","phase":"finalized","message":"Finalized: Iceberg owns the files."}]}'),
(9, '1e7ac9ff-e620-4ad8-a29c-d8244dc82c91', 'web.plain', 'explain', 'DONE', 0, 1798277350274, 1798277350274, 1, FALSE, FALSE, 1798277350397, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.plain","phase":"hive","format":"hive","canRollBack":false,"owner":"root","sequence":0,"updatedAt":"2026-12-26T09:29:10.441972439Z","findings":[],"summary":"For an Iceberg side, run calve snapshot or calve migrate.","history":[],"explanation":{"query":{"select":[],"where":"id = 1"},"hive":{"operator":"FileScan parquet","pushedFilters":["IsNotNull(id)","EqualTo(id,1)"],"columns":["id","dt"],"vectorized":true,"partitions":1,"files":1,"bytes":280},"note":"For an Iceberg side, run calve snapshot or calve migrate."}}'),
(10, 'aae5ed7d-36b5-4139-a69d-9b5caae6cd01', 'web.plain', 'evolve', 'BLOCKED', 0, 1798277354940, 1798277354940, 1, FALSE, FALSE, 1798277355007, NULL, NULL, NULL, FALSE, '{"catalog":"default","table":"web.plain","phase":"blocked","format":"hive","canRollBack":false,"owner":"root","sequence":2,"updatedAt":"2026-12-26T09:29:15.220Z","findings":[{"code":"NOT_ICEBERG","severity":"blocker","message":"Only an Iceberg table can be evolved.","remedy":"Convert it first, with calve migrate."}],"summary":"Nothing was changed.","history":[]}'),
(11, 'e4963b16-9fea-4ab5-a80b-433291f29e51', 'web.running', 'migrate', 'RUNNING', 0, 1798277358262, 1798277358262, 1, FALSE, FALSE, 1798277358376, '{"step":"waiting for a writer to finish","done":0,"total":0}', NULL, NULL, FALSE, NULL),
(12, NULL, 'sales.fresh', 'migrate', 'QUEUED', 2, 1798277360552, 1798277360552, 0, FALSE, FALSE, NULL, NULL, NULL, NULL, FALSE, NULL),
(13, 'ddf0f2ac-fce1-49aa-8cbc-225da5f8b90c', 'web.waiting', 'migrate', 'QUEUED', 0, 1798277362149, 1798277362149, 0, FALSE, FALSE, NULL, NULL, NULL, NULL, FALSE, NULL),
(14, '8385b41c-45ce-47e5-b507-b41c3c28cc2a', 'web.plain', 'migrate', 'QUEUED', 0, 1798277363417, 1798277363417, 0, FALSE, FALSE, NULL, NULL, NULL, NULL, FALSE, NULL);
CREATE INDEX "public"."job_queue" ON "public"."job"("state" NULLS FIRST, "priority" NULLS FIRST, "id" NULLS FIRST);
CREATE INDEX "public"."job_name" ON "public"."job"("name" NULLS FIRST, "state" NULLS FIRST);
CREATE INDEX "public"."job_request" ON "public"."job"("request_id" NULLS FIRST, "id" NULLS FIRST);
CREATE CACHED TABLE "public"."lease"(
    "name" CHARACTER VARYING NOT NULL,
    "token" CHARACTER VARYING NOT NULL,
    "expires_at" BIGINT NOT NULL
);
ALTER TABLE "public"."lease" ADD CONSTRAINT "public"."CONSTRAINT_6" PRIMARY KEY("name");
INSERT INTO "public"."lease" VALUES
('web.running', '31a34289-da69-40df-839e-53c949f24ed4', 1798277487862),
('outbox', '129859a2-22e2-4ed0-98d7-1f4cb11d40e1', 1798277487863);
CREATE CACHED TABLE "public"."control"(
    "name" CHARACTER VARYING NOT NULL,
    "setting" CHARACTER VARYING NOT NULL
);
ALTER TABLE "public"."control" ADD CONSTRAINT "public"."CONSTRAINT_38" PRIMARY KEY("name");
INSERT INTO "public"."control" VALUES
('cutovers', 'web.final'),
('catalog', 'default'),
('sweep', '2026-12-26T09:28:58.027446761Z'),
('pause', '{"paused":true,"by":"local","reason":"A freeze.","since":"2026-12-26T09:29:18.710Z"}');
CREATE CACHED TABLE "public"."cutover"(
    "job_id" BIGINT NOT NULL,
    "name" CHARACTER VARYING NOT NULL,
    "happened_at" BIGINT NOT NULL
);
ALTER TABLE "public"."cutover" ADD CONSTRAINT "public"."CONSTRAINT_43" PRIMARY KEY("job_id");
INSERT INTO "public"."cutover" VALUES
(2, 'sales.orders', 1798277344534),
(5, 'web.back', 1798277347391),
(7, 'web.final', 1798277348908);
CREATE CACHED TABLE "public"."alarm"(
    "name" CHARACTER VARYING NOT NULL,
    "happened_at" BIGINT NOT NULL
);
ALTER TABLE "public"."alarm" ADD CONSTRAINT "public"."CONSTRAINT_5" PRIMARY KEY("name");
CREATE CACHED TABLE "public"."audit"(
    "id" BIGINT GENERATED BY DEFAULT AS IDENTITY(START WITH 1 RESTART WITH 33) NOT NULL,
    "happened_at" BIGINT NOT NULL,
    "caller" CHARACTER VARYING NOT NULL,
    "action" CHARACTER VARYING NOT NULL,
    "detail" CHARACTER VARYING NOT NULL
);
ALTER TABLE "public"."audit" ADD CONSTRAINT "public"."CONSTRAINT_58" PRIMARY KEY("id");
INSERT INTO "public"."audit" VALUES
(1, 1798277345413, 'local', 'evolve', 'Request a2dfac62-9fcc-4a91-bf24-049aea61de4f: {"table":"sales.orders","action":"evolve","dryRun":false,"allowRewrite":false,"addColumn":["city=string"],"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(2, 1798277346078, 'local', 'snapshot', 'Request 745ef811-2150-466c-9010-544c753c218a: {"table":"web.clicks","action":"snapshot","dryRun":false,"allowRewrite":false,"verify":"full","rewriteOldData":false,"dropMissing":false,"yes":false}'),
(3, 1798277347011, 'local', 'migrate', 'Request 658f93c7-413a-4560-8a00-b630fcd361a1: {"table":"web.back","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(4, 1798277347646, 'local', 'rollback', 'Request 4e321ae7-34ba-411f-ab3d-93e16e38f768: {"table":"web.back","action":"rollback","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"to":"cutover","yes":false}'),
(5, 1798277348414, 'local', 'migrate', 'Request 438cd5c9-2795-4bbe-a3d5-d62e42e58e17: {"table":"web.final","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(6, 1798277349168, 'local', 'finalize', 'Request 177d047d-73ce-4ef5-a41b-9a8c7fea7d01: {"table":"web.final","action":"finalize","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(7, 1798277350274, 'local', 'explain', 'Request 1e7ac9ff-e620-4ad8-a29c-d8244dc82c91: {"table":"web.plain","action":"explain","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"where":"id = 1","dropMissing":false,"yes":false}'),
(8, 1798277354942, 'local', 'evolve', 'Request aae5ed7d-36b5-4139-a69d-9b5caae6cd01: {"table":"web.plain","action":"evolve","dryRun":false,"allowRewrite":false,"dropColumn":["id"],"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(9, 1798277358263, 'local', 'migrate', 'Request e4963b16-9fea-4ab5-a80b-433291f29e51: {"table":"web.running","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}'),
(10, 1798277358717, 'local', 'pause', 'A freeze.'),
(11, 1798277362149, 'local', 'migrate', 'Request ddf0f2ac-fce1-49aa-8cbc-225da5f8b90c: {"table":"web.waiting","action":"migrate","dryRun":false,"allowRewrite":true,"sourceZone":"Europe/Berlin","rewriteOldData":false,"dropMissing":false,"yes":false}'),
(12, 1798277363417, 'local', 'migrate', 'Request 8385b41c-45ce-47e5-b507-b41c3c28cc2a: {"table":"web.plain","action":"migrate","dryRun":false,"allowRewrite":false,"rewriteOldData":false,"dropMissing":false,"yes":false}');
CREATE CACHED TABLE "public"."fleet_sample"(
    "taken_at" BIGINT NOT NULL,
    "all_tables" BIGINT NOT NULL,
    "iceberg_tables" BIGINT NOT NULL,
    "all_bytes" BIGINT NOT NULL,
    "iceberg_bytes" BIGINT NOT NULL
);
ALTER TABLE "public"."fleet_sample" ADD CONSTRAINT "public"."CONSTRAINT_3E" PRIMARY KEY("taken_at");
INSERT INTO "public"."fleet_sample" VALUES
(1798277280000, 0, 0, 0, 0),
(1798277340000, 9, 2, 1122, 560),
(1798277400000, 9, 2, 1122, 560);
ALTER TABLE "public"."request" ADD CONSTRAINT "public"."CONSTRAINT_41" UNIQUE NULLS DISTINCT ("caller", "idempotency_key");
ALTER TABLE "public"."job" ADD CONSTRAINT "public"."CONSTRAINT_19" FOREIGN KEY("request_id") REFERENCES "public"."request"("id") ON DELETE CASCADE NOCHECK;
