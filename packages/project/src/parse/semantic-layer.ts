// Semantic models, metrics and saved queries, with the defaults that dbt fills in. dvt puts them in the graph and does not query them.
import { asDict, asList, asText, asTexts, isDict, withDefaults, type Dict } from '../data.ts'
import { fault } from '../faults.ts'
import { declare } from './declared.ts'
import { describe } from './docs.ts'
import type { Parsing } from './parsing.ts'
import { namedItems, renderEntry, type Entry } from './properties-files.ts'
import { mentionedCalls } from './static-calls.ts'

function optional(defaults: Dict, given: unknown): Dict | null {
  return isDict(given) ? withDefaults(defaults, given) : null
}

function whereFilter(given: unknown): Dict | null {
  const filters = asTexts(given)
  return filters.length > 0 ? { where_filters: filters.map((where_sql_template) => ({ where_sql_template })) } : null
}

/** `7 days` */
function timeWindow(given: unknown): Dict | null {
  const [count, granularity] = asText(given)?.trim().split(/\s+/) ?? []
  return granularity === undefined ? null : { count: Number(count), granularity: granularity.toLowerCase().replace(/s$/, '') }
}

function input(defaults: Dict, given: unknown): Dict | null {
  if (given === undefined || given === null) return null
  const fields = withDefaults<Dict>({ name: '', filter: null, alias: null, ...defaults }, isDict(given) ? given : { name: given })
  return {
    ...fields,
    filter: whereFilter(fields['filter']),
    ...('offset_window' in fields ? { offset_window: timeWindow(fields['offset_window']) } : {}),
  }
}

const measureInput = (given: unknown): Dict | null => input({ join_to_timespine: false, fill_nulls_with: null }, given)
const metricInput = (given: unknown): Dict | null => input({ offset_window: null, offset_to_grain: null }, given)

export function parseSemanticModel(parsing: Parsing, entry: Entry): void {
  const fields = renderEntry(parsing, entry)
  const { refs } = mentionedCalls(asText(fields['model']) ?? '')
  if (refs.length !== 1) throw fault('property', `The semantic model "${entry.name}" names no model.`, "Add `model: ref('…')`.")
  const elements = (key: string, defaults: Dict, finish: (element: Dict) => Dict = () => ({})): Dict[] =>
    namedItems(fields[key], key, entry.place).map(({ name, fields: element }) => ({
      ...withDefaults({ name, label: null, ...defaults }, element),
      description: describe(parsing, element['description']).description || null,
      expr: asText(element['expr']),
      config: { meta: asDict(asDict(element['config'])['meta']) },
      ...finish(element),
    }))
  const model = declare(parsing, 'semantic_model', entry, fields, { group: null, meta: {} })
  parsing.declared.push({
    ...model,
    model: fields['model'],
    node_relation: null,
    defaults: optional({ agg_time_dimension: null }, fields['defaults']),
    entities: elements('entities', { type: null, role: null }),
    measures: elements('measures', { agg: null, agg_time_dimension: null }, (measure) => ({
      create_metric: false,
      agg_params: optional(
        { percentile: null, use_discrete_percentile: false, use_approximate_percentile: false },
        measure['agg_params'],
      ),
      non_additive_dimension: optional(
        { name: '', window_choice: 'min', window_groupings: [] },
        measure['non_additive_dimension'],
      ),
    })),
    dimensions: elements('dimensions', { type: null, is_partition: false, metadata: null }, (dimension) => ({
      type_params: optional({ time_granularity: null, validity_params: null }, dimension['type_params']),
    })),
    metadata: null,
    primary_entity: asText(fields['primary_entity']),
    group: asText(model.config['group']),
    refs: [...refs],
  })
  for (const { name, fields: measure } of namedItems(fields['measures'], 'measures', entry.place)) {
    if (measure['create_metric'] !== true) continue
    const description = measure['description'] ?? `Metric created from measure ${name}`
    const written = {
      label: measure['label'] ?? name,
      description,
      type: 'simple',
      type_params: { measure: name, expr: measure['expr'] ?? name },
      config: { enabled: model.config.enabled },
    }
    parseMetric(parsing, { ...entry, section: 'metrics', name, written })
  }
}

export function parseMetric(parsing: Parsing, entry: Entry): void {
  const fields = renderEntry(parsing, entry)
  if (!isDict(fields['type_params']))
    throw fault('property', `The metric "${entry.name}" has no \`type_params\`.`, 'Write it in the form of dbt 1.6 and later.')
  const given = fields['type_params']
  const conversion = optional(
    {
      base_measure: null,
      conversion_measure: null,
      entity: '',
      calculation: 'conversion_rate',
      window: null,
      constant_properties: null,
    },
    given['conversion_type_params'],
  )
  const cumulative =
    fields['type'] === 'cumulative'
      ? withDefaults<Dict>(
          { window: given['window'], grain_to_date: given['grain_to_date'] ?? null, period_agg: 'first' },
          given['cumulative_type_params'],
        )
      : null
  const measures = [given['measure'], conversion?.['base_measure'], conversion?.['conversion_measure']].map(measureInput)
  const [numerator, denominator] = [given['numerator'], given['denominator']].map(metricInput)
  const metrics = asList(given['metrics']).map(metricInput)
  const metric = declare(parsing, 'metric', entry, fields, { group: null, meta: {} })
  parsing.declared.push({
    ...metric,
    label: metric['label'] ?? entry.name,
    type: asText(fields['type'])?.toLowerCase(),
    type_params: {
      measure: measures[0],
      input_measures: measures.filter(Boolean),
      numerator,
      denominator,
      expr: asText(given['expr']),
      window: timeWindow(given['window']),
      grain_to_date: given['grain_to_date'] ?? null,
      metrics,
      conversion_type_params: conversion && {
        ...conversion,
        base_measure: measures[1],
        conversion_measure: measures[2],
        window: timeWindow(conversion['window']),
      },
      cumulative_type_params: cumulative && { ...cumulative, window: timeWindow(cumulative['window']) },
    },
    filter: whereFilter(fields['filter']),
    metadata: null,
    time_granularity: asText(fields['time_granularity']),
    group: asText(metric.config['group']),
    metrics: [numerator, denominator, ...metrics].flatMap((parent) => (parent ? [asTexts(parent['name'])] : [])),
  })
}

export function parseSavedQuery(parsing: Parsing, entry: Entry): void {
  const fields = renderEntry(parsing, entry)
  const params = withDefaults<Dict>({ metrics: [], group_by: [], where: null, order_by: [], limit: null }, fields['query_params'])
  const query = declare(parsing, 'saved_query', entry, fields, {
    group: null,
    meta: {},
    export_as: null,
    schema: null,
    cache: { enabled: false },
  })
  parsing.declared.push({
    ...query,
    query_params: { ...params, where: whereFilter(params['where']) },
    exports: namedItems(fields['exports'], 'exports', entry.place).map(({ name, fields: { config } }) => {
      const { export_as, schema, alias } = { ...query.config, ...asDict(config) } as Dict
      return {
        name,
        config: { export_as, schema_name: schema, alias: alias ?? name, database: null },
        unrendered_config: asDict(config),
      }
    }),
    metadata: null,
    group: asText(query.config['group']),
    metrics: asTexts(params['metrics']).map((name) => [name]),
  })
}
