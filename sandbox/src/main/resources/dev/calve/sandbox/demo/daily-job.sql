INSERT OVERWRITE web.clicks PARTITION (dt)
  SELECT timestamp_seconds(1772496000 + id * 2) AS ts, abs(hash(id)) AS user_id, '2026-03-03' AS dt
  FROM range(0, 43200, 1, 1);
