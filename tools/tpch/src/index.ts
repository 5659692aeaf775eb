// A workload derived from the TPC-H specification: its schema and its 22 questions, over data of our own making.
// Results are not comparable with published TPC-H results.
export { tpchQueries } from './queries.ts'
export { tpchStatements, type TpchTable, tpchTables } from './statements.ts'
