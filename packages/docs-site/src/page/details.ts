import type { SiteNode, SitePlan } from '../site.ts'
import { type Child, html } from './elements.ts'
import { linkTo, type Project } from './project.ts'

const rowCount = (rows: number): string => `${rows.toLocaleString('en')} ${rows === 1 ? 'row' : 'rows'}`
const code = (text: string): HTMLElement => html('pre', {}, html('code', {}, text.trim()))
const status = (text: string): HTMLElement => html('span', { class: 'status', 'data-status': text }, text)
const section = (title: string, items: readonly Child[]): Child =>
  items.some(Boolean) && html('section', {}, html('h3', {}, title), ...items)

function facts(pairs: Readonly<Record<string, Child>>): HTMLElement {
  return html(
    'dl',
    {},
    ...Object.entries(pairs).flatMap(([name, value]) => (value ? [html('dt', {}, name), html('dd', {}, value)] : [])),
  )
}

function lastRun({ status: outcome, rows, seconds, at }: NonNullable<SiteNode['lastRun']>): HTMLElement {
  const parts = [rows !== undefined && rowCount(rows), `${seconds.toFixed(2)} s`, at && new Date(at).toLocaleString()]
  return html('span', {}, status(outcome), ` ${parts.filter(Boolean).join(' · ')}`)
}

function movement(project: Project, plan: SitePlan): readonly Child[] {
  const extractions = plan.extractions.map(({ connection, relation, sql, rows }) =>
    html(
      'figure',
      {},
      html(
        'figcaption',
        {},
        html('i', { class: `dot ${project.colour(connection)}` }),
        `${connection}: ${relation}`,
        rows !== undefined && html('small', {}, `${rowCount(rows)} last run`),
      ),
      code(sql),
    ),
  )
  return [
    section(
      'Problems',
      plan.problems.map((problem) => html('p', { class: 'problem' }, problem)),
    ),
    section('Extractions', extractions),
    section(
      'Kept local',
      plan.keptLocal.map(({ condition, why }) => html('p', {}, html('code', {}, condition), html('small', {}, ` ${why}`))),
    ),
  ]
}

function columns(node: SiteNode): Child {
  const rows = node.columns.map(({ name, type, description }) =>
    html('tr', {}, html('th', { scope: 'row' }, name, description !== '' && html('p', {}, description)), html('td', {}, type)),
  )
  return section('Columns', [rows.length > 0 && html('table', {}, ...rows)])
}

export function nodeDetails(project: Project, node: SiteNode): readonly Child[] {
  const { plan } = node
  const links = (nodes: readonly SiteNode[]): Child[] =>
    nodes.map(({ id, name, connection }) => html('a', { class: `chip ${project.colour(connection)}`, href: linkTo(id) }, name))
  return [
    html('header', {}, html('h2', {}, node.name), html('a', { href: '#', 'aria-label': 'Close', class: 'close' }, '×')),
    node.description !== '' && html('p', { class: 'description' }, node.description),
    facts({
      Kind: node.materialized && node.materialized !== node.kind ? `${node.kind}, ${node.materialized}` : node.kind,
      Connection:
        node.connection && html('span', {}, html('i', { class: `dot ${project.colour(node.connection)}` }), node.connection),
      Relation: node.relation,
      Path: plan && html('span', {}, html('b', {}, plan.path), html('small', {}, ` ${plan.why}`)),
      Dialect: plan?.dialect,
      'Load route': plan?.load && `${plan.load.route}, published by ${plan.load.publish}`,
      'Last run': node.lastRun && lastRun(node.lastRun),
      Tags: node.tags.join(', '),
      File: node.file,
    }),
    ...(plan ? movement(project, plan) : []),
    columns(node),
    section(
      'Tests',
      node.tests.map((test) =>
        html(
          'p',
          {},
          test.status && status(test.status),
          ` ${test.name}`,
          test.column && html('small', {}, ` on ${test.column}`),
        ),
      ),
    ),
    section('Reads', links(project.parents(node.id))),
    section('Read by', links(project.children(node.id))),
    section('SQL', [
      node.sql && code(node.sql),
      node.compiledSql && html('details', {}, html('summary', {}, 'Compiled'), code(node.compiledSql)),
    ]),
  ]
}
