// Fills two tables in memory, then indexes, joins, groups and updates them.
#include "rounds.h"
#include <sqlite3.h>
#include <stdio.h>

static const char script[] =
    "CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, region INTEGER);"
    "CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, price INTEGER);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
    "  INSERT INTO customer SELECT i, printf('c%x', i * 40503 % 65521), i % 17 FROM n;"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 7000)"
    "  INSERT INTO sale SELECT i, i * 7919 % 1000 + 1, i * 104729 % 9973 FROM n;"
    "CREATE INDEX sale_by_customer ON sale(customer, price);"
    "SELECT region, count(*), sum(price) FROM sale JOIN customer ON customer.id = sale.customer"
    "  GROUP BY region ORDER BY 3;"
    "SELECT upper(name) FROM customer WHERE name LIKE '%a%' ORDER BY name;"
    "UPDATE sale SET price = price + 1 WHERE id % 3 = 0;"
    "DELETE FROM sale WHERE price < 2000;"
    "SELECT count(DISTINCT price) FROM sale;";

static int add_row(void *hash, int count, char **values, char **names) {
  for (int column = 0; column < count; column++) {
    for (const char *next = values[column]; *next; next++) {
      *(unsigned *)hash = *(unsigned *)hash * 31 + *next;
    }
  }
  return 0;
}

unsigned run_round(void) {
  sqlite3 *database;
  unsigned hash = 0;
  sqlite3_open(":memory:", &database);
  if (sqlite3_exec(database, script, add_row, &hash, 0)) puts(sqlite3_errmsg(database));
  sqlite3_close(database);
  return hash;
}
