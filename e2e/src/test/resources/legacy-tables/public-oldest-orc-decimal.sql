-- decimal.orc, from ORC's first writer.
SHELL mkdir t && cp ${shared}/public-files/decimal.orc t/;
CREATE EXTERNAL TABLE ${t} (amount decimal(10,5)) STORED AS ORC LOCATION '${dir}/t';
CHECK SELECT count(*), min(amount), max(amount) FROM ${t} WHERE amount < -999;
