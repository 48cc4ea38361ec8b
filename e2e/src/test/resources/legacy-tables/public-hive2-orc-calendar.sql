-- hive2_pre_gregorian.orc: days around the calendar's change.
SHELL mkdir t && cp ${shared}/public-files/hive2_pre_gregorian.orc t/;
CREATE EXTERNAL TABLE ${t} (d date) STORED AS ORC LOCATION '${dir}/t';
