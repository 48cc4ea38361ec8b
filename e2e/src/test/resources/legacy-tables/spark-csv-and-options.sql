-- A Spark CSV table: its options and its schema are in the entry's properties.
CREATE TABLE ${t} (Id INT, Name STRING, At TIMESTAMP, Day DATE) USING csv OPTIONS (header 'true', sep ';', nullValue '-') PARTITIONED BY (Day);
INSERT INTO ${t} VALUES (1, 'a;b', TIMESTAMP '2024-01-01 10:00:00.123', DATE '2024-01-01'), (2, NULL, NULL, DATE '2024-01-02');
