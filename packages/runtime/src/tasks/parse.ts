import type { ManifestNode, NodeRenderer, ParsedCalls } from '@dvt/project'

import { Context } from '../context/context.ts'
import { ownRelation } from '../context/references.ts'
import type { RunState } from '../context/run-state.ts'
import { fail } from '../errors.ts'
import { manifestValue, optionalText } from '../values/convert.ts'
import { renderCode } from './render.ts'

/** Renders with `execute` false, for the project's loader. */
export function createRenderer(run: RunState): NodeRenderer {
  const { project, options } = run
  return {
    async render(node, code): Promise<ParsedCalls> {
      const { type, target } = await project.connection(node.dvt.connection)
      const context = new Context({ run, engine: options.engine(type), target, node })
      await renderCode(context, code)
      return { ...context.calls, macros: [...context.calls.macros] }
    },
    async generateName(kind, custom, node, { type, target }) {
      const name = `generate_${kind}_name`
      const packageName = run.macros.find(node.package_name, name) ? node.package_name : project.config.name
      const context = new Context({ run, engine: options.engine(type), target, packageName })
      return optionalText(await context.call(name, custom, manifestValue(node)))?.trim() ?? null
    },
    relationName: (node, { type }) => ownRelation(project, options.engine(type).dialect, node).render(),
  }
}

export async function inlineNode(run: RunState, renderer: NodeRenderer, code: string): Promise<ManifestNode> {
  const { project } = run
  const [name, packageName] = ['inline_query', project.config.name]
  const { database, schema } = await project.connection(null)
  const node: ManifestNode = {
    resource_type: 'analysis',
    unique_id: `sql_operation.${packageName}.${name}`,
    name,
    alias: name,
    package_name: packageName,
    path: `${name}.sql`,
    original_file_path: `${name}.sql`,
    fqn: [packageName, name],
    database,
    schema,
    raw_code: code,
    language: 'sql',
    config: { enabled: true, materialized: 'view', alias: null, schema: null, database: null, tags: [], meta: {}, group: null },
    dvt: { connection: null, file: '--inline', line: 1, errors: [] },
    depends_on: { macros: [], nodes: [] },
    checksum: { name: 'none', checksum: '' },
    contract: { enforced: false, alias_types: true, checksum: null },
    docs: { show: true, node_color: null },
    created_at: Date.now() / 1000,
    description: '',
    relation_name: null,
    group: null,
    patch_path: null,
    compiled_path: null,
    build_path: null,
    meta: {},
    columns: {},
    unrendered_config: {},
    tags: [],
    refs: [],
    sources: [],
    metrics: [],
    extra_ctes: [],
    doc_blocks: [],
  }
  const { refs, sources } = await renderer.render(node, code)
  const inputs = [
    ...refs.map(
      (ref) =>
        project.resolveRef(ref, packageName) ??
        fail('reference', `ref() names ${ref.name}, which is not an enabled model, seed or snapshot.`),
    ),
    ...sources.map(
      ([source = '', table = '']) =>
        project.resolveSource(source, table, packageName) ??
        fail('reference', `source() names ${source}.${table}, which is not an enabled source.`),
    ),
  ]
  node.depends_on.nodes = [...new Set(inputs.map((input) => input.unique_id))]
  return node
}
