import { tpchRows } from './rows.ts'

const columns = {
  region: 'r_regionkey integer primary key, r_name varchar(25), r_comment varchar(152)',
  nation: 'n_nationkey integer primary key, n_name varchar(25), n_regionkey integer, n_comment varchar(152)',
  supplier: `s_suppkey integer primary key, s_name varchar(25), s_address varchar(40), s_nationkey integer, s_phone varchar(15),
    s_acctbal decimal(15,2), s_comment varchar(101)`,
  customer: `c_custkey integer primary key, c_name varchar(25), c_address varchar(40), c_nationkey integer, c_phone varchar(15),
    c_acctbal decimal(15,2), c_mktsegment varchar(10), c_comment varchar(117)`,
  part: `p_partkey integer primary key, p_name varchar(55), p_mfgr varchar(25), p_brand varchar(10), p_type varchar(25), p_size integer,
    p_container varchar(10), p_retailprice decimal(15,2), p_comment varchar(23)`,
  partsupp: `ps_partkey integer, ps_suppkey integer, ps_availqty integer, ps_supplycost decimal(15,2), ps_comment varchar(199),
    primary key (ps_partkey, ps_suppkey)`,
  orders: `o_orderkey integer primary key, o_custkey integer, o_orderstatus char(1), o_totalprice decimal(15,2), o_orderdate date,
    o_orderpriority varchar(15), o_clerk varchar(15), o_shippriority integer, o_comment varchar(79)`,
  lineitem: `l_orderkey integer, l_partkey integer, l_suppkey integer, l_linenumber integer, l_quantity decimal(15,2),
    l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2), l_returnflag char(1), l_linestatus char(1),
    l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct varchar(25), l_shipmode varchar(10), l_comment varchar(44),
    primary key (l_orderkey, l_linenumber)`,
}

export type TpchTable = keyof typeof columns

export const tpchTables = Object.keys(columns) as readonly TpchTable[]

const rowsPerInsert = 2000

/** Creates and fills one table, in SQL that Postgres, MySQL, SQLite and DuckDB all take. From scale 0.002 up, every query has an answer. */
export function* tpchStatements(table: TpchTable, scale: number): Generator<string> {
  yield `create table ${table} (${columns[table]})`
  let batch: string[] = []
  for (const row of tpchRows(scale)[table]()) {
    batch.push(`(${row.map((cell) => (typeof cell === 'number' ? cell : `'${cell}'`)).join()})`)
    if (batch.length < rowsPerInsert) continue
    yield `insert into ${table} values ${batch.join()}`
    batch = []
  }
  if (batch.length > 0) yield `insert into ${table} values ${batch.join()}`
}
