import { type OutputCheck, problemText } from '@dvt/host'

import type { Entry } from './entry.ts'

const looks = {
  ok: { level: 'info', tag: 'OK', tone: 'good' },
  skipped: { level: 'info', tag: 'NOT CHECKED', tone: 'warn' },
  warn: { level: 'warn', tag: 'WARN', tone: 'warn' },
  error: { level: 'error', tag: 'ERROR', tone: 'bad' },
} as const

/** A line for each output, then what is wrong with any. */
export function checkEntries(checks: readonly OutputCheck[]): Entry[] {
  const lines = checks.map(({ name, type, address, status }): Entry => {
    const details = [type, address].filter(Boolean).join(', ')
    const text = details ? `${name} (${details})` : name
    return { ...looks[status], name: 'OutputChecked', text, data: { connection: name, type, address, status } }
  })
  const problems = checks.flatMap(({ status, problem }): Entry[] => {
    const { level, tone } = looks[status]
    return problem ? [{ level, tone, name: 'OutputProblem', text: problemText(problem), data: { ...problem } }] : []
  })
  return [...lines, ...problems]
}
