-- SQLite: 50,000 made-up orders over 2026.
create table orders (id integer primary key, buyer_id integer, genre text, total decimal(10, 2), placed_on date, note text);

with recursive counted(n) as (select 1 union all select n + 1 from counted where n < 50000)
insert into orders
select
  n,
  1 + n * 7919 % 2000,
  substr('FICHISSCIART', 1 + 3 * (n * 31 % 7 % 4), 3),
  (500 + n * 37 % 4500) / 100.0,
  date('2026-01-01', '+' || (n % 365) || ' days'),
  'Receipt ' || n
from counted;
