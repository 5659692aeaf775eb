import type { InputNeeds, KeptLocal, ModelInput } from './decomposition.ts'
import { describeExpression } from './describe.ts'
import { allOf, anyOf, filterFor } from './filters.ts'
import type { Read } from './reads.ts'

export interface Needs extends Omit<InputNeeds, 'narrowings'> {
  readonly keptLocal: readonly KeptLocal[]
}

/** One extraction serves all of an input's reads: it has each one's columns, and the OR of their filters. */
export function needsOf(input: ModelInput, reads: readonly Read[], inputs: readonly ModelInput[]): Needs {
  if (reads.length === 0) return { columns: [], limit: 0, keptLocal: [] }
  const used = new Set(
    reads.flatMap((read) => read.scan.outputs.map(({ origin }) => (origin.kind === 'input' ? origin.column : -1))),
  )
  const judged = reads.map((read) => read.conditions.map((condition) => ({ condition, ...filterFor(condition, input) })))
  const filters = judged.map(allOf)
  const [only] = filters.length === 1 ? filters : []
  // One read's conditions need no parentheses around them all.
  const where =
    only?.sql && judged[0] ? [...new Set(judged[0].flatMap(({ sql }) => sql ?? []))].join(' AND ') : anyOf(filters).sql
  const keptLocal = judged.flat().flatMap(({ condition, why }) => {
    const reason =
      why ?? (where ? undefined : `${input.table} is read again without a filter, and both reads share one extraction`)
    return reason ? { condition: describeExpression(condition, inputs), why: reason } : []
  })
  return {
    columns: input.columns.filter((_, position) => used.has(position)),
    where,
    // After a looser filter, the rows that the limit keeps might all fail the real one.
    limit: only?.exact ? reads[0]?.limit : undefined,
    keptLocal,
  }
}
