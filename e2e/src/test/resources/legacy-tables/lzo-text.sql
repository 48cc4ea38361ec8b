-- A plain TEXTFILE table whose older file is compressed with lzop, as on a cluster that has the LZO codec installed.
SET io.compression.codecs = io.airlift.compress.lzo.LzopCodec;
SHELL mkdir t && cp ${shared}/legacy-tables/files/timings.csv.lzo t/ && echo '1000,7' > t/timings.csv;
CREATE EXTERNAL TABLE ${t} (id INT, millis BIGINT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/t';
CHECK SELECT count(*), count(id), sum(millis) FROM ${t};
