-- q3
SELECT d_year, i_brand_id, i_brand, sum(ss_ext_sales_price) AS sales
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_manufact_id = 128 AND d_moy = 11
GROUP BY 1, 2, 3 ORDER BY 1, 4 DESC, 2, 3 LIMIT 100;

-- q19
SELECT i_brand_id, i_brand, i_manufact_id, i_manufact, sum(ss_ext_sales_price) AS sales
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
  JOIN customer ON c_customer_sk = ss_customer_sk JOIN customer_address ON ca_address_sk = c_current_addr_sk
  JOIN store ON s_store_sk = ss_store_sk
WHERE i_manager_id = 8 AND d_moy = 11 AND d_year = 1998 AND substr(ca_zip, 1, 5) <> substr(s_zip, 1, 5)
GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 2, 1, 3, 4 LIMIT 100;

-- q42
SELECT d_year, i_category_id, i_category, sum(ss_ext_sales_price) AS sales
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_manager_id = 1 AND d_moy = 11 AND d_year = 2000
GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 100;

-- q43
SELECT s_store_name, s_store_id,
  sum(IF(d_day_name = 'Sunday', ss_sales_price, NULL)), sum(IF(d_day_name = 'Monday', ss_sales_price, NULL)),
  sum(IF(d_day_name = 'Tuesday', ss_sales_price, NULL)), sum(IF(d_day_name = 'Wednesday', ss_sales_price, NULL)),
  sum(IF(d_day_name = 'Thursday', ss_sales_price, NULL)), sum(IF(d_day_name = 'Friday', ss_sales_price, NULL)),
  sum(IF(d_day_name = 'Saturday', ss_sales_price, NULL))
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN store ON s_store_sk = ss_store_sk
WHERE s_gmt_offset = -5 AND d_year = 2000
GROUP BY 1, 2 ORDER BY 1, 2 LIMIT 100;

-- q52
SELECT d_year, i_brand_id, i_brand, sum(ss_ext_sales_price) AS sales
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_manager_id = 1 AND d_moy = 11 AND d_year = 2000
GROUP BY 1, 2, 3 ORDER BY 1, 4 DESC, 2, 3 LIMIT 100;

-- q55
SELECT i_brand_id, i_brand, sum(ss_ext_sales_price) AS sales
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_manager_id = 28 AND d_moy = 11 AND d_year = 1999
GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 100;

-- q65
WITH by_item AS (
  SELECT ss_store_sk, ss_item_sk, sum(ss_sales_price) AS revenue
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk
  WHERE d_month_seq BETWEEN 1176 AND 1187 GROUP BY 1, 2),
by_store AS (SELECT ss_store_sk, avg(revenue) AS usual FROM by_item GROUP BY 1)
SELECT s_store_name, i_item_desc, revenue, i_current_price, i_wholesale_cost, i_brand
FROM by_item JOIN by_store USING (ss_store_sk) JOIN store ON s_store_sk = ss_store_sk JOIN item ON i_item_sk = ss_item_sk
WHERE revenue <= 0.1 * usual ORDER BY 1, 2, 3, 4, 5, 6 LIMIT 100;

-- q68
WITH tickets AS (
  SELECT ss_ticket_number, ss_customer_sk, ss_addr_sk, ca_city AS bought_in,
    sum(ss_ext_sales_price) AS price, sum(ss_ext_list_price) AS list_price, sum(ss_ext_tax) AS tax
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN store ON s_store_sk = ss_store_sk
    JOIN household_demographics ON hd_demo_sk = ss_hdemo_sk JOIN customer_address ON ca_address_sk = ss_addr_sk
  WHERE d_dom BETWEEN 1 AND 2 AND d_year IN (1999, 2000, 2001) AND s_city IN ('Midway', 'Fairview')
    AND (hd_dep_count = 4 OR hd_vehicle_count = 3)
  GROUP BY 1, 2, 3, 4)
SELECT c_last_name, c_first_name, ca_city, bought_in, ss_ticket_number, price, tax, list_price
FROM tickets JOIN customer ON c_customer_sk = ss_customer_sk JOIN customer_address ON ca_address_sk = c_current_addr_sk
WHERE ca_city <> bought_in ORDER BY 1, 5, 6 LIMIT 100;

-- q73
WITH tickets AS (
  SELECT ss_ticket_number, ss_customer_sk, count(*) AS items
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN store ON s_store_sk = ss_store_sk
    JOIN household_demographics ON hd_demo_sk = ss_hdemo_sk
  WHERE d_dom BETWEEN 1 AND 2 AND d_year IN (1999, 2000, 2001) AND hd_buy_potential IN ('>10000', 'Unknown')
    AND hd_vehicle_count > 0 AND hd_dep_count > hd_vehicle_count
    AND s_county IN ('Williamson County', 'Franklin Parish', 'Bronx County', 'Orange County')
  GROUP BY 1, 2)
SELECT c_last_name, c_first_name, c_salutation, c_preferred_cust_flag, ss_ticket_number, items
FROM tickets JOIN customer ON c_customer_sk = ss_customer_sk
WHERE items BETWEEN 1 AND 5 ORDER BY 6 DESC, 1;

-- q79
WITH tickets AS (
  SELECT ss_ticket_number, ss_customer_sk, ss_addr_sk, s_city, sum(ss_coupon_amt) AS coupons, sum(ss_net_profit) AS profit
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN store ON s_store_sk = ss_store_sk
    JOIN household_demographics ON hd_demo_sk = ss_hdemo_sk
  WHERE d_dow = 1 AND d_year IN (1999, 2000, 2001) AND s_number_employees BETWEEN 200 AND 295
    AND (hd_dep_count = 6 OR hd_vehicle_count > 2)
  GROUP BY 1, 2, 3, 4)
SELECT c_last_name, c_first_name, substr(s_city, 1, 30), ss_ticket_number, coupons, profit
FROM tickets JOIN customer ON c_customer_sk = ss_customer_sk ORDER BY 1, 2, 3, 6, 4 LIMIT 100;

-- q96
SELECT count(*)
FROM store_sales JOIN time_dim ON t_time_sk = ss_sold_time_sk JOIN store ON s_store_sk = ss_store_sk
  JOIN household_demographics ON hd_demo_sk = ss_hdemo_sk
WHERE t_hour = 20 AND t_minute >= 30 AND hd_dep_count = 7 AND s_store_name = 'ese';

-- q98
SELECT i_item_id, i_item_desc, i_category, i_class, i_current_price, sum(ss_ext_sales_price) AS revenue,
  sum(ss_ext_sales_price) * 100 / sum(sum(ss_ext_sales_price)) OVER (PARTITION BY i_class) AS share
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_category IN ('Sports', 'Books', 'Home') AND d_date BETWEEN DATE '1999-02-22' AND DATE '1999-03-24'
GROUP BY 1, 2, 3, 4, 5 ORDER BY 3, 4, 1, 2, 7;
