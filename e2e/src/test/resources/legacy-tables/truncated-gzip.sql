-- Only reading to the end shows that a gzip file is cut short.
-- outcome: refused
SHELL mkdir t && seq 1 50000 | gzip | head -c 40000 > t/a.gz;
CREATE EXTERNAL TABLE ${t} (id INT) STORED AS TEXTFILE LOCATION '${dir}/t';
TRUTH SELECT 1;
