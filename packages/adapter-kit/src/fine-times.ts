import { duckdbType, type LogicalType } from '@dvt/adapter-sdk'

/** Decodes a time that its engine keeps finer than DuckDB's microsecond. A cast would drop the further digits without a word. */
export function refusingFinerTimes(type: LogicalType): (text: string) => string {
  return (text) =>
    `CAST(CASE WHEN regexp_matches(${text}, '\\.\\d{6}\\d*[1-9]') THEN 'too fine: ' || ${text} ELSE ${text} END AS ${duckdbType(type)})`
}
