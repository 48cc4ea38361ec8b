INSERT INTO web.clicks
  SELECT ts, user_id, date_format(ts, 'yyyy-MM-dd')
  FROM (SELECT timestamp_seconds(1772582400 + id * 2) AS ts, abs(hash(id)) AS user_id FROM range(86400));
