export { duckdbDialect } from './duckdb/dialect.ts'
export { duckdbColumn, parseDuckdbType } from './duckdb/types.ts'
