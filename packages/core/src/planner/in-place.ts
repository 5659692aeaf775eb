import type { CatalogColumn, SourceColumn, SourceFiles } from '@dvt/adapter-sdk'

import { sameType } from '../compute/duckdb-sql.ts'
import { children, columnName, isBareSelect, parseSelect, type SyntaxNode } from '../compute/syntax-tree.ts'
import type { Job } from '../lane/job.ts'
import type { LaneNode } from '../lane/requests.ts'
import type { Destination, Write } from '../loading/destination.ts'
import type { Feed, Staging } from '../loading/feeds.ts'
import { withFileStages } from '../loading/file-stages.ts'
import { columnNamed } from '../loading/schema-change.ts'
import { requireAgreement } from '../loading/stage-and-publish.ts'
import type { QueryPlan } from './query-plan.ts'

const isPlainStar = (item: SyntaxNode): boolean =>
  item['class'] === 'STAR' &&
  !item['columns'] &&
  !item['expr'] &&
  !item['relation_name'] &&
  ['replace_list', 'rename_list'].every((list) => !Array.isArray(item[list]) || item[list].length === 0)

/** The source's column behind each of the result's, if the query does nothing but pick and rename them. */
function picked(
  items: readonly SyntaxNode[],
  result: readonly CatalogColumn[],
  all: readonly SourceColumn[],
): SourceColumn[] | undefined {
  // In `a.b`, `a` may be a struct.
  const isField = ({ column_names: parts }: SyntaxNode): boolean =>
    Array.isArray(parts) && parts.slice(0, -1).some((part) => columnNamed(all, String(part)))
  const names =
    items.length === 1 && items.every(isPlainStar)
      ? result.map(({ name }) => name)
      : items.map((item) => (isField(item) ? undefined : columnName(item)))
  const columns = result.flatMap(({ type }, index) => {
    const column = columnNamed(all, names[index] ?? '')
    return column && sameType(column.type, type) ? [column] : []
  })
  return columns.length === names.length ? columns : undefined
}

/** A feed by which the target fetches a source's files itself, where the model only selects their columns and the route accepts. */
export async function inPlaceFeed(
  node: LaneNode,
  query: QueryPlan,
  write: Write,
  destination: Destination,
  job: Job,
): Promise<(Feed & { readonly why: string }) | undefined> {
  const [read, ...others] = query.reads.filter(({ needs }) => needs.limit !== 0)
  const { columns } = query
  const { acceptsFiles } = destination
  const whole = write.kind === 'replace' && node.materialized === 'table' && job.pushdown && !job.run.options.keepStaging
  if (!whole || !acceptsFiles || !columns || !read?.source.asTheyAre || others.length > 0) return undefined
  const select = await parseSelect(job.workspace, query.sql)
  const wanted = isBareSelect(select) ? picked(children(select, 'select_list'), columns, read.source.columns) : undefined
  const files = wanted && (await read.source.asTheyAre(wanted))
  if (!files || !acceptsFiles(columns, files.source)) return undefined

  async function fill(
    { handle, session, route, relation, columns: outgoing }: Staging,
    source: SourceFiles,
    rows: number,
  ): Promise<number> {
    const staged = outgoing.map(({ column }) => ({ ...column, nativeType: column.stagedType ?? column.nativeType }))
    const context = {
      profile: handle.profile,
      connection: session,
      staging: relation,
      columns: staged,
      config: node.config,
      signal: job.signal,
      source,
    }
    job.emit({ kind: 'loading', connection: handle.name, relation: destination.relation, route: route.name, rows })
    const acknowledged = await withFileStages(
      job.run.options,
      async (stage) => (await route.inPlace?.load({ ...context, stage })) ?? 0,
    )
    requireAgreement({ 'in the files': rows, acknowledged })
    return rows
  }
  const why = `'${node.target.connection.name}' reads the files of ${read.source.relation} in place`
  return { columns, why, fromOutside: false, fill: (staging) => fill(staging, files.source, files.rows) }
}
