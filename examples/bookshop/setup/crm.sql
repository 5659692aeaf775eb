-- DuckDB: 2,000 made-up customers.
create table customers as
select
  n::integer as id,
  'Customer ' || n as name,
  case when n % 10 = 0 then 'gold' when n % 10 < 3 then 'silver' else 'basic' end as tier,
  date '2024-01-01' + (n % 700)::integer as joined_on
from range(1, 2001) as counted(n);
