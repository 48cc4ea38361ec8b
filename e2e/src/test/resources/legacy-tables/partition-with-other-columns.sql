-- A text table whose columns were replaced without CASCADE, so the old partition keeps its own.
SHELL mkdir -p t/dt=1 t/dt=2 && printf '1,12.5,x\n' > t/dt=1/a && printf '2,N-7,y,z\n' > t/dt=2/a;
HIVE CREATE EXTERNAL TABLE ${t} (id INT, code DOUBLE, note STRING) PARTITIONED BY (dt STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/t';
HIVE ALTER TABLE ${t} ADD PARTITION (dt = '1');
HIVE ALTER TABLE ${t} REPLACE COLUMNS (id BIGINT, code STRING, remark STRING, extra STRING);
HIVE ALTER TABLE ${t} ADD PARTITION (dt = '2');
TRUTH SELECT * FROM VALUES (1L, '12.5', 'x', NULL, '1'), (2L, 'N-7', 'y', 'z', '2') AS v(id, code, remark, extra, dt);
