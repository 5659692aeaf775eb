import {
  type CatalogColumn,
  columnDefinitions,
  keysMatch,
  type Publisher,
  quoteText,
  type Refusal,
  sizeLimits,
  type Spelling,
  standardPublisher,
  standardPublishSql,
  type TargetColumn,
} from '@dvt/adapter-sdk'

const fix = 'Widen the column, or run with --full-refresh.'
const integerBits: Readonly<Record<string, number>> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 }
const longBytes: Readonly<Record<string, number>> = { tiny: 255, '': 65_535, medium: 16_777_215 }

/** What a column of one of the narrower types would refuse, round or trim. */
function limits(column: CatalogColumn): readonly Refusal[] {
  const [, name = '', size] = /^(\w+)(?:\((\d+))?/.exec(column.nativeType.toLowerCase()) ?? []
  const bits = integerBits[name]
  if (bits && column.type.kind === 'integer') {
    const [least, most] = /unsigned/i.test(column.nativeType)
      ? [0n, 2n ** BigInt(bits) - 1n]
      : [-(2n ** BigInt(bits - 1)), 2n ** BigInt(bits - 1) - 1n]
    return [
      {
        when: (value) => `CAST(${value} AS HUGEINT) NOT BETWEEN ${least} AND ${most}`,
        what: `a number outside ${least} to ${most}`,
        fix,
      },
    ]
  }
  const bytes = longBytes[/^(\w*?)(?:text|blob)$/.exec(name)?.[1] ?? 'none']
  if (bytes && (column.type.kind === 'text' || column.type.kind === 'bytes')) {
    const length = column.type.kind === 'text' ? 'strlen' : 'octet_length'
    return [{ when: (value) => `${length}(${value}) > ${bytes}`, what: `more than ${bytes} bytes`, fix }]
  }
  const labels = column.traits?.['labels']
  if (name === 'enum' && typeof labels === 'object') {
    return [
      {
        when: (value) => `${value} NOT IN (${labels.map(quoteText).join(', ')})`,
        what: 'text that is not one of its labels',
        fix,
      },
    ]
  }
  if (/^(?:time|datetime|timestamp)$/.test(name)) return sizeLimits(column, Number(size ?? 0))
  if (size === undefined || !/(?:char|binary)$/.test(name)) return []
  const padding: Refusal[] = []
  if (name === 'char' && column.type.kind === 'text')
    padding.push({ when: (value) => `ends_with(${value}, ' ')`, what: 'text that ends in a space', fix })
  if (name === 'binary' && column.type.kind === 'bytes')
    padding.push({ when: (value) => `octet_length(${value}) < ${size}`, what: `fewer than ${size} bytes`, fix })
  return [...sizeLimits(column, Number(size)), ...padding]
}

/** DDL commits by itself here, so rows change in a transaction of DML alone, and tables change places in one RENAME. */
export function mysqlPublisher(spelling: Spelling): Publisher {
  const standard = standardPublishSql(spelling)
  const { relation } = spelling
  const { quoteIfNeeded: quote } = spelling.names

  // Without an index an upsert scans the table, and older servers scan it for every staged row. An index entry holds 3,072 bytes.
  function definitions(columns: readonly TargetColumn[]): string {
    const key = columns.filter((column) => column.key).slice(0, 16)
    const part = ({ name, nativeType }: TargetColumn): string =>
      /^(?:varchar|varbinary|long)/.test(nativeType) ? `${quote(name)}(${key.length > 4 ? 40 : 150})` : quote(name)
    return columnDefinitions(spelling, columns) + (key.length > 0 ? `, KEY dvt_key (${key.map(part).join(', ')})` : '')
  }

  return standardPublisher(spelling, {
    transactions: 'dml',
    // A server's default engine may be one without transactions.
    createTable: (table, columns) => [`CREATE TABLE ${relation(table)} (${definitions(columns)}) ENGINE=InnoDB`],
    rename: (from, to) => [`RENAME TABLE ${relation(from)} TO ${relation(to)}`],
    swap: {
      method: 'rename-swap',
      statement: (table, existing, spare) =>
        `RENAME TABLE ${relation(existing)} TO ${relation(spare)}, ${relation(table)} TO ${relation(existing)}`,
    },
    alter(change, request) {
      if (change.kind !== 'widen') return standard.alter(change, request)
      const { name, nativeType } = change.column
      // MODIFY restates the whole column.
      const held = request.existingColumns.find((column) => column.name === name)
      const required = held?.nullable === false ? ' NOT NULL' : ''
      const comment = held?.comment ? ` COMMENT ${spelling.literal(held.comment, { kind: 'text' })}` : ''
      return [`ALTER TABLE ${relation(request.target)} MODIFY COLUMN ${quote(name)} ${nativeType}${required}${comment}`]
    },
    deleteMatching(upsert, { target, staging }) {
      // An alias would need a default database. The staged side's binary collation decides a comparison of text.
      const match = keysMatch(
        spelling,
        { ...upsert, nullKeys: false },
        relation(staging),
        relation(target),
        upsert.nullKeys ? '<=>' : '=',
      )
      return [`DELETE ${relation(target)} FROM ${relation(target)} JOIN ${relation(staging)} ON ${match}`]
    },
    // CAST knows only a few types, and strict mode checks an assignment.
    stagedValue: ({ name }) => quote(name),
    limits,
  })
}
