-- One text file holds nothing but NaN, which Iceberg's metrics would keep from every comparison.
SHELL mkdir t && printf '1,NaN\n' > t/part-0 && printf '2,0.5\n' > t/part-1;
CREATE EXTERNAL TABLE ${t} (id INT, reading FLOAT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/t';
CHECK SELECT id FROM ${t} WHERE reading > 100;
CHECK SELECT id FROM ${t} WHERE reading = CAST('NaN' AS FLOAT);
CHECK SELECT min(reading), max(reading) FROM ${t};
