-- acid5k.orc lies in a table that does not say that it is transactional.
-- outcome: refused
-- finding: TRANSACTIONAL
SHELL mkdir t && cp ${shared}/public-files/acid5k.orc t/;
CREATE EXTERNAL TABLE ${t} (i int, j int, k int) STORED AS ORC LOCATION '${dir}/t';
TRUTH SELECT 1;
