import { trinoColumn } from '@dvt/adapter-kit'
import { type CatalogColumn, engineError, type Row } from '@dvt/adapter-sdk'
import { parse } from 'lossless-json'

import type { Client } from './client.ts'
import { queryError, type QueryFailure } from './errors.ts'
import type { Headers, SessionHeaders } from './session-headers.ts'
import { textRows } from './values.ts'

interface Page {
  readonly nextUri?: string
  readonly columns?: readonly { readonly name: string; readonly type: string }[]
  readonly data?: readonly (readonly unknown[])[]
  readonly error?: QueryFailure
  readonly stats?: { readonly state: string }
  readonly updateType?: string
  readonly updateCount?: number
}

export interface Part extends Pick<Page, 'updateType' | 'updateCount'> {
  readonly columns: readonly CatalogColumn[]
  readonly rows: readonly Row[]
}

/** A bigint is a bare number. The exact parser is slow, so it reads only pages that seem to hold one of 16 digits or more. */
function parsePage(body: string): Page {
  const exactly = (digits: string): string | number => (/^-?\d{16,}$/.test(digits) ? digits : Number(digits))
  try {
    return (/[[,:]-?\d{16,}[,\]}]/.test(body) ? parse(body, undefined, exactly) : JSON.parse(body)) as Page
  } catch (cause) {
    throw engineError('connection-lost', "The server's reply is not a page of Trino's results.", { cause })
  }
}

/** One statement on its way through the server. */
export class Statement {
  #nextUri: string | undefined
  #cancelled = false
  readonly #headers: Headers

  constructor(
    private readonly client: Client,
    private readonly session: SessionHeaders,
    private readonly text: { readonly sql: string; readonly offset: number },
    properties: Headers,
  ) {
    this.#headers = session.request(properties)
  }

  /** Ends only once the server has said that the statement finished. Stops it if left early. */
  async *parts(): AsyncGenerator<Part> {
    const { sql, offset } = this.text
    const headers = this.#headers
    let columns: readonly CatalogColumn[] = []
    try {
      let reply = await this.client.send({ method: 'POST', url: '/v1/statement', headers, data: sql })
      for (;;) {
        const page = parsePage(reply.body)
        this.session.update(reply.headers)
        this.#nextUri = page.nextUri
        if (page.error) throw queryError(page.error, sql, offset)
        if (!page.nextUri && page.stats?.state !== 'FINISHED') {
          throw engineError(
            'connection-lost',
            `The results ended while the query was ${page.stats?.state ?? 'in no known state'}.`,
          )
        }
        if (columns.length === 0) columns = page.columns?.map(({ name, type }) => ({ name, ...trinoColumn(type) })) ?? []
        yield { columns, rows: textRows(columns, page.data ?? []), updateType: page.updateType, updateCount: page.updateCount }
        if (!page.nextUri) return
        if (this.#cancelled) throw engineError('cancelled', 'The query was cancelled.')
        reply = await this.client.send({ method: 'GET', url: page.nextUri, headers })
      }
    } finally {
      // The server also abandons a query that nobody asks after.
      if (this.#nextUri) await Promise.allSettled([this.client.send({ method: 'DELETE', url: this.#nextUri, headers })])
    }
  }

  /** Takes effect at the next page, which the server sends within about a second. */
  cancel(): void {
    this.#cancelled = true
  }
}
