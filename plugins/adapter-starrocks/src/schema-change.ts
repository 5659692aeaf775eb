import { setTimeout as sleep } from 'node:timers/promises'

import { engineError, type QueryResult } from '@dvt/adapter-sdk'

import { quoteString } from './literals.ts'

const name = String.raw`(\w+|\x60(?:[^\x60]|\x60\x60)+\x60)`
const changesColumn = new RegExp(String.raw`^\s*alter\s+table\s+${name}\.${name}\s+(?:add|drop|modify)\s+column\b`, 'i')

/** An ALTER of a column only starts a job. This waits for the job of `sql`, if it is one. */
export async function awaitSchemaChange(sql: string, run: (sql: string) => Promise<QueryResult>): Promise<void> {
  const [, database, table] = changesColumn.exec(sql) ?? []
  if (!database || !table) return
  const bare = table.replace(/^`|`$/g, '').replaceAll('``', '`')
  const latest = `SHOW ALTER TABLE COLUMN FROM ${database} WHERE TableName = ${quoteString(bare)} ORDER BY CreateTime DESC LIMIT 1`
  for (let pause = 50; ; pause = Math.min(pause * 2, 2000)) {
    const { columns, rows } = await run(latest)
    const [state, message] = ['State', 'Msg'].map((title) => rows[0]?.[columns.findIndex((column) => column.name === title)])
    if (!state || state === 'FINISHED') return
    if (state === 'CANCELLED') throw engineError('sql', `The change to ${bare} was cancelled: ${message}`)
    await sleep(pause)
  }
}
