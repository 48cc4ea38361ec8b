-- A Spark JSON table.
CREATE TABLE ${t} (id SMALLINT, who STRUCT<firstName: STRING, ids: ARRAY<INT>>, m MAP<STRING, DECIMAL(5,2)>) USING json;
INSERT INTO ${t} VALUES (1, named_struct('firstName', 'Ada', 'ids', array(1, NULL)), map('k', 1.5)), (2, NULL, NULL);
