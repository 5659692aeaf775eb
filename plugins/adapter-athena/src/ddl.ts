import type { RelationName } from '@dvt/adapter-sdk'

// Athena parses queries, CTAS and views as Trino does, and all other DDL as Hive does.

export const backticked = (name: string): string => `\`${name.replaceAll('`', '``')}\``

export const ddlName = ({ database, schema, identifier }: RelationName): string =>
  [database, schema, identifier].flatMap((part) => (part === undefined ? [] : [backticked(part.toLowerCase())])).join('.')

const ddlWords: Readonly<Record<string, string>> = { varchar: 'string', integer: 'int', real: 'float', varbinary: 'binary' }

export function ddlType(type: string): string {
  const [, element] = /^array\((.*)\)$/.exec(type) ?? []
  if (element) return `array<${ddlType(element)}>`
  return type.startsWith('timestamp') ? 'timestamp' : (ddlWords[type.replace(/^varchar.*/, 'varchar')] ?? type)
}

/** A catalog's type in the spelling of queries. */
export function queryType(type: string, iceberg: boolean): string {
  const timestamp = `timestamp(${iceberg ? 6 : 3})`
  const words: Readonly<Record<string, string>> = {
    string: 'varchar',
    int: 'integer',
    float: 'real',
    binary: 'varbinary',
    struct: 'row',
    timestamp,
  }
  return type
    .replaceAll(/([^<>,:]+):|[a-z]+/g, (word, field?: string) => (field ? `"${field.trim()}" ` : (words[word] ?? word)))
    .replaceAll('<', '(')
    .replaceAll('>', ')')
}

/** A new table's folder. Only the session knows the profile, so it finishes the address. */
export const newLocation = ({ schema = '', identifier }: RelationName): string =>
  `'dvt-data:${[schema, identifier].map((part) => part.replaceAll(/\W/g, '_')).join('/')}'`

/** What a DROP leaves behind on S3: the files of a Hive table, or of one partition. */
export interface Leftover {
  readonly table: RelationName
  readonly partition?: readonly string[]
}

/** A note that has the session delete those files, once the statement has succeeded. */
export const withFiles = (leftover: Leftover): string =>
  ` /* dvt-files:${Buffer.from(JSON.stringify(leftover)).toString('hex')} */`

/** A project's query comment may come before the statement or after it. */
export function leftoverOf(sql: string): { readonly sql: string; readonly leftover?: Leftover } {
  const [written, note] = / \/\* dvt-files:([0-9a-f]+) \*\//.exec(sql) ?? []
  if (!written || !note || !/^(?:\s*(?:\/\*.*?\*\/|--[^\n]*\n))?\s*(?:drop|alter) table /s.test(sql)) return { sql }
  return { sql: sql.replace(written, ''), leftover: JSON.parse(Buffer.from(note, 'hex').toString()) as Leftover }
}
