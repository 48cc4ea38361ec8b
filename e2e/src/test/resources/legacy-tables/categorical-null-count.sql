-- Daily files from pandas on Arrow 4, whose footers count no nulls in a categorical column. One day in sixty has some.
-- finding: WRONG_STATISTICS
SHELL mkdir t && for i in $(seq 59); do cp ${shared}/legacy-tables/files/arrow4-categorical-full.parquet t/day-$i.parquet; done && cp ${shared}/legacy-tables/files/arrow4-categorical-nulls.parquet t/day-60.parquet;
CREATE EXTERNAL TABLE ${t} (id BIGINT, tier STRING) STORED AS PARQUET LOCATION '${dir}/t';
CHECK SELECT count(tier) FROM ${t};
