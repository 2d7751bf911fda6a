-- Joins, grouping, windows, JSON, text functions and the shell's output modes.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, day TEXT, price REAL, detail TEXT);
INSERT INTO customer
  SELECT value, printf('%s-%x', char(97 + value % 26, 97 + value / 26 % 26), value * 2654435761 % 65521), value % 17
  FROM generate_series(1, 5000);
INSERT INTO sale
  SELECT value, value * 7919 % 5000 + 1, date('2020-01-01', '+' || (value * 31 % 1461) || ' days'),
    value * 104729 % 99991 / 100.0, json_object('units', value % 9, 'tags', json_array(value % 5, value % 7))
  FROM generate_series(1, 120000);
CREATE INDEX sale_by_customer ON sale(customer, day);

.headers on
.mode box
SELECT region, count(*), round(sum(price), 2) AS total, round(avg(price), 4) AS mean
  FROM sale JOIN customer ON customer.id = sale.customer GROUP BY region ORDER BY total DESC;
.mode csv
SELECT strftime('%Y-%m', day) AS month, sum(detail ->> 'units') AS units FROM sale GROUP BY month;
.mode json
SELECT customer, round(max(running), 2) AS best FROM (
  SELECT customer, sum(price) OVER (PARTITION BY customer ORDER BY day, id ROWS 3 PRECEDING) AS running FROM sale
) GROUP BY customer ORDER BY best DESC, customer LIMIT 10;
.mode column
SELECT tag.value, count(*) FROM sale, json_each(detail, '$.tags') AS tag GROUP BY 1;
SELECT upper(name), length(replace(name, 'a', '')) FROM customer WHERE name GLOB '[a-c]?-*f' AND name LIKE '%1%';
WITH RECURSIVE collatz(n, steps) AS (
  SELECT 63728127, 0 UNION ALL SELECT iif(n % 2, 3 * n + 1, n / 2), steps + 1 FROM collatz WHERE n > 1
) SELECT max(n), max(steps) FROM collatz;

BEGIN;
UPDATE sale SET price = price * 1.5 WHERE id % 3 = 0;
DELETE FROM sale WHERE customer % 4 = 0;
ROLLBACK;
DELETE FROM sale WHERE price < 500;
PRAGMA integrity_check;
.sha3sum
