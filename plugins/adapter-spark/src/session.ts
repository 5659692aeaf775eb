import { setTimeout as sleep } from 'node:timers/promises'

import { type CatalogColumn, engineError, type Row } from '@dvt/adapter-sdk'
import type { HiveDriver } from 'hive-driver'

import { statementError } from './errors.ts'
import type { Profile } from './profile.ts'
import type { Transport } from './transport.ts'
import { resultColumn, textRows } from './values.ts'

type OperationHandle = Parameters<HiveDriver['closeOperation']>[0]['operationHandle']

export interface Page {
  readonly columns: readonly CatalogColumn[]
  readonly rows: readonly Row[]
}

export interface Session {
  /** Yields at least once. Stops the statement if left early. */
  pages(statement: string): AsyncGenerator<Page>
  /** Takes effect when the server next answers, which is within a few seconds. */
  cancel(): void
  close(): Promise<void>
}

/** HIVE_CLI_SERVICE_PROTOCOL_V10, in which results come by column. */
const protocol = 9
const states = { finished: 2, cancelled: 3, closed: 4, failed: 5, timedOut: 8 }
const pageRows = 10_000

const defaults = {
  'spark.sql.session.timeZone': 'UTC',
  // Otherwise the server gathers the whole result before it sends any.
  'spark.sql.thriftServer.incrementalCollect': 'true',
  // DESCRIBE cuts a struct's type short after this many fields.
  'spark.sql.debug.maxToStringFields': '100000',
  'spark.sql.datetime.java8API.enabled': 'true',
}

/** dvt's literals are written for this. */
const pinned = { 'spark.sql.parser.escapedStringLiterals': 'false' }

export async function openSession(transport: Transport, profile: Profile): Promise<Session> {
  const settings = Object.entries({ ...defaults, ...profile.server_side_parameters, ...pinned })
  // The driver's types ask for a Map, and its encoder reads only a plain object.
  const configuration = Object.fromEntries(settings.map(([name, value]) => [`set:hiveconf:${name}`, value])) as never
  const { sessionHandle } = await transport.call((driver) =>
    driver.openSession({ client_protocol: protocol, username: profile.user, configuration }),
  )
  let cancelled = false

  async function finish(operationHandle: OperationHandle): Promise<void> {
    const deadline = Date.now() + (profile.query_timeout || Infinity) * 1000
    for (let pause = 5; ; pause = Math.min(pause * 2, 500)) {
      const { operationState: state, errorMessage } = await transport.call((driver) =>
        driver.getOperationStatus({ operationHandle }),
      )
      if (state === states.finished) return
      if (state === states.failed) throw statementError(errorMessage ?? 'The statement failed.')
      if (state === states.timedOut || Date.now() > deadline)
        throw engineError('timeout', 'The statement ran past its time limit.')
      if (cancelled || state === states.cancelled || state === states.closed)
        throw engineError('cancelled', 'The statement was cancelled.')
      await sleep(pause)
    }
  }

  async function* pages(statement: string): AsyncGenerator<Page> {
    cancelled = false
    const { operationHandle } = await transport.call((driver) =>
      driver.executeStatement({ sessionHandle, statement, runAsync: true }),
    )
    try {
      await finish(operationHandle)
      const { schema } = await transport.call((driver) => driver.getResultSetMetadata({ operationHandle }))
      const columns = schema?.columns.map(resultColumn) ?? []
      for (;;) {
        const { results } = await transport.call((driver) =>
          driver.fetchResults({ operationHandle, orientation: 0, maxRows: pageRows }),
        )
        const rows = textRows(results?.columns ?? [])
        yield { columns, rows }
        // `hasMoreRows` is always false, and a server may send short pages, so only an empty one is the end.
        if (rows.length === 0) return
        if (cancelled) throw engineError('cancelled', 'The statement was cancelled.')
      }
    } finally {
      // Closing also stops its jobs.
      await Promise.allSettled([transport.call((driver) => driver.closeOperation({ operationHandle }))])
    }
  }

  return {
    pages,
    cancel: () => void (cancelled = true),
    async close() {
      await Promise.allSettled([transport.call((driver) => driver.closeSession({ sessionHandle }))])
      transport.close()
    },
  }
}
