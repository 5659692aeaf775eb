import type { LogicalType, QueryResult, TextValue } from '@dvt/adapter-sdk'
import {
  compare,
  decimal,
  Dict,
  equals,
  HostFunction,
  hostFunction,
  HostObject,
  hostObject,
  int,
  isTruthy,
  iterate,
  parseDate,
  parseDateTime,
  repr,
  str,
  Tuple,
  type Value,
} from '@dvt/jinja'

import { fail } from '../errors.ts'
import { dict, isNothing, optionalText, own, texts } from './convert.ts'

/** A sequence whose items also have names, as agate's rows and column lists are. */
class Named extends HostObject {
  readonly typeName: string
  private readonly names: readonly string[]
  readonly items: readonly Value[]

  constructor(typeName: string, names: readonly string[], items: readonly Value[]) {
    super()
    this.typeName = typeName
    this.names = names
    this.items = items
  }

  private pairs(): [Value, Value][] {
    return this.names.map((name, index) => [name, this.items[index] ?? null])
  }

  override getItem(key: Value): Value | undefined {
    if (typeof key === 'number') return this.items.at(key)
    return typeof key === 'string' ? this.items[this.names.indexOf(key)] : undefined
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'values') return hostFunction(name, [], () => new Tuple(this.items))
    if (name === 'keys') return hostFunction(name, [], () => new Tuple(this.names))
    if (name === 'items') return hostFunction(name, [], () => new Tuple(this.pairs().map((pair) => new Tuple(pair))))
    if (name === 'dict') return hostFunction(name, [], () => new Dict(this.pairs()))
    if (name === 'get') return hostFunction(name, ['key', 'default?'], (key, fallback) => this.getItem(key) ?? fallback)
    return undefined
  }

  override iterate(): readonly Value[] {
    return this.items
  }

  override equals(other: Value): boolean {
    return (
      (other instanceof Named || other instanceof Tuple || Array.isArray(other)) && equals([...this.items], [...iterate(other)])
    )
  }

  override repr(): string {
    return `<agate.${this.typeName}: ${repr(new Tuple(this.items))}>`
  }
}

class TableColumn extends Named {
  private readonly heading: Heading

  constructor(heading: Heading, items: readonly Value[]) {
    super('Column', [], items)
    this.heading = heading
  }

  override getAttribute(name: string): Value | undefined {
    if (name === 'name') return this.heading.name
    if (name === 'data_type') return hostObject(this.heading.type, {})
    if (name === 'values_without_nulls')
      return hostFunction(name, [], () => new Tuple(this.items.filter((item) => item !== null)))
    if (name === 'values_distinct')
      return hostFunction(name, [], () => new Tuple(new Dict(this.items.map((item) => [item, null])).keys()))
    return super.getAttribute(name)
  }
}

interface Heading {
  readonly name: string
  /** agate's name for it. */
  readonly type: string
}

const agateTypes: Partial<Record<LogicalType['kind'], string>> = {
  boolean: 'Boolean',
  integer: 'Integer',
  decimal: 'Number',
  float: 'Number',
  date: 'Date',
  timestamp: 'DateTime',
  timestamptz: 'DateTime',
}

/** A value that Python's types cannot hold, such as `infinity` or a date BC, stays text. */
function cell(text: TextValue, type: LogicalType): Value {
  if (text === null) return null
  switch (type.kind) {
    case 'boolean':
      return text === 'true' || text === 't' || text === '1'
    case 'integer':
      return /^-?\d+$/.test(text) ? int(BigInt(text)) : text
    case 'decimal':
    case 'float':
      return /\d/.test(text) ? decimal(text) : text
    case 'date':
      return /^(?!0000)\d{4}-(?!00)\d\d-(?!00)\d\d$/.test(text) ? parseDate(text) : text
    case 'timestamp':
    case 'timestamptz':
      return /^(?!0000)\d{4}-(?!00)\d\d-(?!00)\d\d[ T][\d:.+Z-]+$/.test(text)
        ? parseDateTime(text.replace(/[+-]\d\d$/, '$&:00'))
        : text
    default:
      return text
  }
}

/** A query's result, as much of agate's Table as macros use. */
export class Table extends HostObject {
  readonly typeName = 'Table'
  readonly headings: readonly Heading[]
  readonly rows: readonly (readonly Value[])[]
  readonly names: readonly string[]
  readonly print: (text: string) => void
  private rowObjects: Named | undefined

  constructor(headings: readonly Heading[], rows: readonly (readonly Value[])[], print: (text: string) => void) {
    super()
    this.headings = headings
    this.rows = rows
    this.names = headings.map((heading) => heading.name)
    this.print = print
  }

  static fromResult({ columns, rows }: QueryResult, print: (text: string) => void): Table {
    const headings = columns.map(({ name, type }) => ({ name, type: agateTypes[type.kind] ?? 'Text' }))
    const values = rows.map((row) => columns.map(({ type }, index) => cell(row[index] ?? null, type)))
    return new Table(headings, values, print)
  }

  get rowList(): Named {
    this.rowObjects ??= new Named(
      'MappedSequence',
      [],
      this.rows.map((row) => new Named('Row', this.names, row)),
    )
    return this.rowObjects
  }

  position(name: string): number {
    const index = this.names.indexOf(name)
    return index >= 0 ? index : fail('result', `The query's result has no column "${name}". It has: ${this.names.join(', ')}.`)
  }

  withRows(rows: readonly (readonly Value[])[]): Table {
    return new Table(this.headings, rows, this.print)
  }

  select(names: readonly string[]): Table {
    const positions = names.map((name) => this.position(name))
    const headings = positions.flatMap((index) => this.headings[index] ?? [])
    return new Table(
      headings,
      this.rows.map((row) => positions.map((index) => row[index] ?? null)),
      this.print,
    )
  }

  override getAttribute(name: string): Value | undefined {
    return own(attributes, name)?.(this)
  }

  override getItem(key: Value): Value | undefined {
    return this.rowList.getItem(key)
  }

  override iterate(): readonly Value[] {
    return this.rowList.items
  }
}

/** Rows of text as a Markdown table. */
export function layOut(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, index) => rows.reduce((width, row) => Math.max(width, row[index]?.length ?? 0), 0))
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((text, index) => text.padEnd(widths[index] ?? 0)).join(' | ')} |`
  return rows
    .map(line)
    .toSpliced(1, 0, line(widths.map((width) => '-'.repeat(width))))
    .join('\n')
}

function shown(table: Table, limit = Infinity): string[][] {
  return [[...table.names], ...table.rows.slice(0, limit).map((row) => row.map((value) => optionalText(value) ?? ''))]
}

function refuseFile(name: string): () => Value {
  return () => new HostFunction(name, () => fail('unsupported', `${name}() writes a file, which templates cannot do.`))
}

const attributes: Readonly<Record<string, (table: Table) => Value>> = {
  rows: (table) => table.rowList,
  column_names: (table) => new Tuple(table.names),
  column_types: (table) => new Tuple(table.headings.map((heading) => hostObject(heading.type, {}))),
  columns: (table) => {
    const columns = table.headings.map(
      (heading, index) =>
        new TableColumn(
          heading,
          table.rows.map((row) => row[index] ?? null),
        ),
    )
    return new Named('MappedSequence', table.names, columns)
  },
  select: (table) => hostFunction('select', ['key'], (key) => table.select(texts(key))),
  exclude: (table) =>
    hostFunction('exclude', ['key'], (key) => table.select(table.names.filter((name) => !texts(key).includes(name)))),
  limit: (table) => hostFunction('limit', ['count'], (count) => table.withRows(table.rows.slice(0, Number(count)))),
  order_by: (table) =>
    hostFunction('order_by', ['key', 'reverse?'], (key, reverse) => {
      const index = table.position(str(key))
      const sign = isTruthy(reverse ?? false) ? -1 : 1
      const order = (left: Value, right: Value): number =>
        left === null || right === null ? Number(left === null) - Number(right === null) : compare(left, right)
      return table.withRows(table.rows.toSorted((left, right) => sign * order(left[index] ?? null, right[index] ?? null)))
    }),
  rename: (table) =>
    hostFunction('rename', ['column_names?', 'row_names?', 'slug_columns?', 'slug_rows?'], (names) => {
      const renamed = (name: string, index: number): string =>
        optionalText(names instanceof Dict ? names.get(name) : texts(names)[index]) ?? name
      const headings = table.headings.map(({ name, type }, index) => ({ name: renamed(name, index), type }))
      return new Table(headings, table.rows, table.print)
    }),
  print_table: (table) =>
    new HostFunction('print_table', (args, kwargs) => {
      const limit = kwargs.has('max_rows') ? kwargs.get('max_rows') : (args[0] ?? 20)
      table.print(layOut(shown(table, isNothing(limit) ? Infinity : Number(limit))))
    }),
  print_csv: (table) =>
    new HostFunction('print_csv', () => {
      const quote = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)
      table.print(
        shown(table)
          .map((row) => row.map(quote).join(','))
          .join('\n'),
      )
    }),
  to_csv: refuseFile('to_csv'),
  to_json: refuseFile('to_json'),
}

/** What `load_result` gives. */
export function storedResult(response: Value, table: Table): Dict {
  return dict({ response, table, data: table.rows.map((row) => new Tuple(row)) })
}
