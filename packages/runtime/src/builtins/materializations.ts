import type { Value } from '@dvt/jinja'

import type { Context } from '../context/context.ts'
import { runDataTest } from '../materializations/data-test.ts'
import { buildIncremental } from '../materializations/incremental.ts'
import { buildManaged } from '../materializations/managed.ts'
import { buildSnapshot } from '../materializations/snapshot.ts'
import { buildTable, buildView } from '../materializations/table.ts'
import { dict } from '../values/convert.ts'
import type { Relation } from '../values/relation.ts'
import { macro, type Builtin, type Builtins } from './builtin.ts'

function materialization(build: (context: Context) => Promise<Relation | undefined>): Builtin {
  return macro([], async (context): Promise<Value> => {
    const relation = await build(context)
    return dict({ relations: relation ? [relation] : [] })
  })
}

export const materializationMacros: Builtins = {
  materialization_table_default: materialization(buildTable),
  create_or_replace_view: materialization(buildView),
  materialization_view_default: materialization(buildView),
  materialization_incremental_default: materialization(buildIncremental),
  materialization_materialized_view_default: materialization((context) => buildManaged(context, 'materialized_view')),
  materialization_snapshot_default: materialization(buildSnapshot),
  materialization_test_default: materialization(runDataTest),
}
