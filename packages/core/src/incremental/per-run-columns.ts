import { columnName, descendants, parseSelect, type SyntaxNode } from '../compute/syntax-tree.ts'
import type { Workspace } from '../compute/workspace.ts'

const changing =
  /^(?:now|today|age|random|uuid\w*|gen_random_uuid|nextval|transaction_timestamp|get_current_\w+|current_\w+|localtime(?:stamp)?)$/

/**
 * The names, in lower case, that the SQL gives to values which may differ between two runs over the same source rows: clocks, random
 * values, window functions, and constants, since `'{{ invocation_id }}'` arrives as one.
 */
export async function perRunNames(sql: string, workspace: Workspace): Promise<ReadonlySet<string>> {
  const aliased = descendants(await parseSelect(workspace, sql))
    .filter((node) => node['class'] !== undefined && node['alias'])
    .map((node) => ({ name: String(node['alias']).toLowerCase(), parts: descendants(node) }))
  const names = new Set<string>()
  const varies = (part: SyntaxNode): boolean => {
    const name = columnName(part) ?? (typeof part['function_name'] === 'string' ? part['function_name'] : '')
    return part['class'] === 'WINDOW' || changing.test(name) || (part['class'] === 'COLUMN_REF' && names.has(name))
  }
  const readsRows = (part: SyntaxNode): boolean =>
    part['class'] === 'COLUMN_REF' || part['class'] === 'STAR' || part['function_name'] === 'count_star'
  for (let before = -1; before < names.size;) {
    before = names.size
    for (const { name, parts } of aliased) if (parts.some(varies) || !parts.some(readsRows)) names.add(name)
  }
  return names
}
