import type { NameRules, RelationName } from '@dvt/adapter-sdk'

const reserved = new Set(
  `access add all alter and any as asc audit between by char check cluster column column_value comment compress connect create current
  current_date current_timestamp date dbtimezone decimal default delete desc distinct drop else exclusive exists false file float for from
  grant group having identified immediate in increment index initial insert integer intersect into is level like localtimestamp lock long
  maxextents minus mlslabel mode modify nested_table_id noaudit nocompress not nowait null number of offline on online option or order
  pctfree prior privileges public raw rename resource revoke row rowid rownum rows select session sessiontimezone set share size smallint
  start successful synonym sysdate systimestamp table then to trigger true uid union unique update user validate values varchar varchar2
  view whenever where with`.split(/\s+/),
)

/** No name can hold a double quote. Doubled, it is a syntax error rather than the end of the name. */
export function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

export function quoteIfNeeded(name: string): string {
  return /^[A-Z][A-Z\d_]*$/.test(name) && !reserved.has(name.toLowerCase()) ? name : quote(name)
}

export function fullName({ schema, identifier }: RelationName): string {
  return [...(schema === undefined ? [] : [schema]), identifier].map(quoteIfNeeded).join('.')
}

export const oracleNames: NameRules = {
  quote,
  quoteIfNeeded,
  folds: 'upper',
  maxLength: { size: 128, unit: 'bytes' },
  hasDatabases: false,
  quotedByDefault: false,
}
