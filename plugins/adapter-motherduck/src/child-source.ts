/** The child's program. It is text, so that it needs no file of its own in a bundle. Its argument is the path of the driver. */
export const childSource: string = String.raw`
// The driver's decoder would drop a byte order mark from the start of a value.
globalThis.TextDecoder = class extends TextDecoder {
  constructor(encoding) {
    super(encoding, { ignoreBOM: true })
  }
}
const api = require(process.argv[1])
const sessions = new Map()
let instance

function number(value, type) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  if (type.typeId !== api.DuckDBTypeId.FLOAT && type.typeId !== api.DuckDBTypeId.DOUBLE) return String(value)
  if (Object.is(value, -0)) return '-0.0'
  return String(value).replace(/^-?\d+$/, '$&.0')
}

function json(value, type) {
  if (value === null) return 'null'
  const pairs = (entries) => '{' + entries.map(([key, item]) => JSON.stringify(key) + ':' + item).join(',') + '}'
  if (value.items) return '[' + value.items.map((item) => json(item, type.valueType)).join(',') + ']'
  if (value instanceof api.DuckDBMapValue)
    return pairs(value.entries.map((entry) => [text(entry.key, type.keyType), json(entry.value, type.valueType)]))
  if (value instanceof api.DuckDBStructValue)
    return pairs(type.entryNames.map((name, index) => [name, json(value.entries[name], type.entryTypes[index])]))
  const bare = ['boolean', 'bigint'].includes(typeof value) || Number.isFinite(value) || value instanceof api.DuckDBDecimalValue
  return bare ? text(value, type) : JSON.stringify(text(value, type))
}

function text(value, type) {
  if (value === null || typeof value === 'string') return value
  if (typeof value === 'number') return number(value, type)
  if (value instanceof api.DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex').toUpperCase()
  if (value instanceof api.DuckDBTimestampTZValue) return new api.DuckDBTimestampValue(value.micros) + (value.isFinite ? '+00' : '')
  if (value instanceof api.DuckDBDateValue && !value.isFinite) return value.days > 0 ? 'infinity' : '-infinity'
  return value.items || value.entries ? json(value, type) : String(value)
}

const calls = {
  async open(id, { path, options }) {
    instance ??= api.DuckDBInstance.create(path, options)
    sessions.set(id, { connection: await (await instance).connect() })
  },
  async stream(id, sql) {
    const session = sessions.get(id)
    session.result = await session.connection.stream(sql)
  },
  async run(id, sql) {
    const session = sessions.get(id)
    const result = (session.result = await session.connection.run(sql))
    if (result.returnType === api.ResultReturnType.CHANGED_ROWS) return { columns: [], rowsAffected: result.rowsChanged }
    if (result.returnType !== api.ResultReturnType.QUERY_RESULT) return { columns: [] }
    return { columns: result.columnTypes().map((type, index) => [result.columnName(index), type.alias ?? String(type)]) }
  },
  async fetch(id) {
    const { result } = sessions.get(id)
    const types = result.columnTypes()
    const chunk = await result.fetchChunk()
    return chunk?.rowCount ? chunk.getRows().map((row) => row.map((value, index) => text(value, types[index]))) : []
  },
  async cancel(id) {
    sessions.get(id)?.connection.interrupt()
  },
  async close(id) {
    sessions.get(id)?.connection.closeSync()
    sessions.delete(id)
  },
}

process.on('message', ({ id, method, session, argument }) =>
  calls[method](session, argument).then(
    (value) => process.send({ id, value }),
    (error) => process.send({ id, error: error.message }),
  ),
)
// Ctrl-C reaches the whole process group, and the parent still has tables to drop.
process.on('SIGINT', () => {})
process.on('disconnect', () => process.exit())
`
