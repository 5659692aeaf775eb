import { randomUUID } from 'node:crypto'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

import type { Row } from '@dvt/adapter-sdk'
import { type Loopback, type LoopbackReply, type LoopbackRequest, parquetRows, serveLoopback } from '@dvt/adapter-tests'
import { makeCertificates } from '@dvt/test-engines'

import { arrowBatch, type Columns, fromDriver, thriftSchema } from './arrow.ts'

export interface Outcome {
  readonly columns?: Columns
  readonly pages?: readonly (readonly Row[])[]
  readonly error?: string
  /** It runs until it is cancelled. */
  readonly endless?: boolean
  readonly staging?: boolean
}

export interface StandIn extends Loopback {
  readonly profile: Record<string, unknown>
  readonly statements: string[]
  /** The rows that the last load delivered, decoded. */
  readonly loaded: Row[]
  readonly volume: Map<string, Buffer>
  /** Statuses to answer the next requests with, by the start of their path. */
  readonly refusals: { path: string; status: number }[]
  /** Answers the statements that match. The latest rule wins. */
  on(pattern: RegExp, outcome: (sql: string) => Outcome | Promise<Outcome>): void
}

interface Thrift {
  readonly TBufferedTransport: {
    new (buffer: undefined, flushed: (bytes: Buffer) => void): object
    receiver(use: (input: object) => void): (bytes: Buffer) => void
  }
  readonly TBinaryProtocol: new (transport: object) => object
}

interface Request {
  readonly statement: string
  readonly useArrowNativeTypes?: { readonly timestampAsArrow: boolean }
  readonly operationHandle: { readonly operationId: { readonly guid: Buffer } }
}

type Processor = new (handlers: object) => { process(input: object, output: object): void }

const status = { statusCode: 0 }
const states = { running: 1, finished: 2, failed: 5 }
const newHandle = (): { guid: Buffer; secret: Buffer } => ({
  guid: Buffer.from(randomUUID().replaceAll('-', ''), 'hex'),
  secret: Buffer.alloc(16),
})

function thriftHandlers(run: (sql: string) => Promise<Outcome>): object {
  const operations = new Map<string, Outcome & { page: number }>()
  const find = (request: Request): Outcome & { page: number } =>
    operations.get(request.operationHandle.operationId.guid.toString('hex')) ?? { page: 0 }
  const handlers: Record<string, (request: Request) => object | Promise<object>> = {
    OpenSession: () => ({ serverProtocolVersion: 0xa5_08, sessionHandle: { sessionId: newHandle() } }),
    async ExecuteStatement({ statement, useArrowNativeTypes }) {
      const operationId = newHandle()
      const outcome = useArrowNativeTypes?.timestampAsArrow
        ? { error: 'The driver would round timestamps.' }
        : await run(statement)
      operations.set(operationId.guid.toString('hex'), { ...outcome, page: 0 })
      return { operationHandle: { operationId, operationType: 0, hasResultSet: true } }
    },
    GetOperationStatus(request) {
      const { error, endless } = find(request)
      return { operationState: endless ? states.running : error ? states.failed : states.finished, displayMessage: error }
    },
    GetResultSetMetadata(request) {
      const { columns = {}, staging, error } = find(request)
      return error
        ? { status: { statusCode: 3, errorMessage: error } }
        : { schema: thriftSchema(columns), resultFormat: 0, arrowSchema: Buffer.alloc(0), isStagingOperation: staging }
    },
    FetchResults(request) {
      const operation = find(request)
      const { columns = {}, pages = [] } = operation
      const rows = pages[operation.page++] ?? []
      const arrowBatches = rows.length > 0 ? [{ batch: arrowBatch(columns, rows), rowCount: rows.length }] : []
      return { hasMoreRows: operation.page < pages.length, results: { startRowOffset: 0, rows: [], arrowBatches } }
    },
    CancelOperation: (request) => (Object.assign(find(request), { endless: false, error: 'cancelled' }), {}),
    CloseOperation: () => ({}),
    CloseSession: () => ({}),
  }
  const answering = Object.entries(handlers).map(([name, handle]) => [
    name,
    async (request: Request) => ({ status, ...(await handle(request)) }),
  ])
  return Object.fromEntries(answering) as object
}

/** Speaks Thrift over HTTPS to the real driver. It keeps what is put in the volume, and answers by rules. */
export async function startStandIn(): Promise<StandIn> {
  const folder = await mkdtemp(join(tmpdir(), 'dvt-databricks-'))
  const { authority, certificate, key } = await makeCertificates(folder)
  const rules: Parameters<StandIn['on']>[] = []
  const [statements, loaded, refusals]: [string[], Row[], StandIn['refusals']] = [[], [], []]
  const volume = new Map<string, Buffer>()

  async function run(sql: string): Promise<Outcome> {
    statements.push(sql)
    const [, operation, localFile, path] = /^(PUT|REMOVE) (?:'(.*)' INTO )?'(.*)'/.exec(sql) ?? []
    if (operation) {
      const row = {
        operation,
        presignedUrl: `https://localhost:${server.port}${path}?signature=presigned`,
        ...(localFile && { localFile }),
      }
      return {
        staging: true,
        columns: Object.fromEntries(Object.keys(row).map((name) => [name, 'string'])),
        pages: [[Object.values(row)]],
      }
    }
    const rule = rules.findLast(([pattern]) => pattern.test(sql))
    if (rule) return rule[1](sql)
    if (sql.startsWith('COPY')) loaded.splice(0, Infinity, ...(await Promise.all([...volume.values()].map(parquetRows))).flat())
    if (/^(?:COPY|SELECT count)/.test(sql))
      return { columns: { num_affected_rows: 'bigint' }, pages: [[[String(loaded.length)]]] }
    return sql.startsWith('DESCRIBE') ? { error: '[TABLE_OR_VIEW_NOT_FOUND] It cannot be found.' } : {}
  }

  const { TBufferedTransport, TBinaryProtocol } = fromDriver('thrift') as Thrift
  const processor = new (fromDriver('../thrift/TCLIService') as { Processor: Processor }).Processor(thriftHandlers(run))

  function route({ method, url: { pathname }, headers, body }: LoopbackRequest): LoopbackReply | Promise<LoopbackReply> {
    if (pathname.startsWith(refusals[0]?.path ?? '?')) return { status: refusals.shift()?.status }
    if (method === 'PUT') return (volume.set(pathname, body), {})
    if (method === 'DELETE') return (volume.delete(pathname), {})
    if (headers.authorization !== 'Bearer stand-in-token') return { status: 401 }
    if (!pathname.startsWith('/sql/')) return { status: 404 }
    return new Promise((resolve) => {
      const output = new TBinaryProtocol(new TBufferedTransport(undefined, (bytes) => resolve({ body: bytes })))
      TBufferedTransport.receiver((input) => processor.process(new TBinaryProtocol(input), output))(body)
    })
  }

  const server = await serveLoopback(route, { cert: await readFile(certificate), key: await readFile(key) })
  const address = {
    host: 'localhost',
    port: server.port,
    http_path: '/sql/1.0/warehouses/test',
    ssl_ca: authority,
    connect_retries: 0,
  }
  return {
    ...server,
    profile: { type: 'databricks', ...address, token: 'stand-in-token', database: 'main', schema: 'marts', volume: 'loads' },
    statements,
    loaded,
    volume,
    refusals,
    on: (...rule) => void rules.push(rule),
    async close() {
      await server.close()
      await rm(folder, { recursive: true })
    },
  }
}
