-- Names with spaces, dots, dashes and accents, in files and in a partition key.
-- outcome: no rewrite
CREATE TABLE ${t} (`order id` INT, `a.b` STRING, `größe-€` STRUCT<`x y`: INT>, `select` STRING, `day_1` STRING) USING parquet PARTITIONED BY (`day_1`);
INSERT INTO ${t} VALUES (1, 'dot', named_struct('x y', 2), 's', 'mon');
CHECK SELECT `order id` FROM ${t} WHERE `a.b` = 'dot' AND `größe-€`.`x y` = 2;
