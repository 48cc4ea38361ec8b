-- A data source table gained a column with a default, which Spark shows for the older file.
-- finding: COLUMN_DEFAULT
CREATE TABLE ${t} (id INT) USING parquet LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1);
ALTER TABLE ${t} ADD COLUMN (tier STRING DEFAULT 'basic', since DATE DEFAULT DATE '2020-01-01');
INSERT INTO ${t} VALUES (2, NULL, NULL);
CHECK SELECT id FROM ${t} WHERE tier = 'basic';
