import { compile, type Template, type Value } from '@dvt/jinja'
import type { Project } from '@dvt/project'

import type { RuntimeOptions, Venue } from '../api.ts'
import { CatalogCache } from '../database/catalog-cache.ts'
import { SqlFiles } from '../tasks/sql-files.ts'
import { MacroIndex } from './macro-index.ts'

/** What all the nodes of a run share. */
export class RunState {
  readonly project: Project
  readonly options: RuntimeOptions
  readonly macros: MacroIndex
  readonly files: SqlFiles
  private readonly caches = new Map<string, CatalogCache>()
  private readonly snippets = new Map<string, Template>()
  private readonly values = new Map<string, Value>()

  constructor(project: Project, options: RuntimeOptions) {
    this.project = project
    this.options = options
    this.macros = new MacroIndex(project)
    this.files = new SqlFiles(project.config, options.redact)
  }

  cache({ connection, engine }: Venue): CatalogCache {
    const cache = (connection === undefined ? undefined : this.caches.get(connection)) ?? new CatalogCache(engine.dialect.names)
    if (connection !== undefined) this.caches.set(connection, cache)
    return cache
  }

  forgetRelations(connection: string): void {
    this.caches.get(connection)?.forget()
  }

  /** For short text that many nodes have in common: hooks, test arguments, variables. */
  snippet(source: string): Template {
    let template = this.snippets.get(source)
    if (!template) this.snippets.set(source, (template = compile(source)))
    return template
  }

  /** A value that is made once, so that what one template writes into it the next can read. */
  shared(key: string, make: () => Value): Value {
    let value = this.values.get(key)
    if (value === undefined) this.values.set(key, (value = make()))
    return value
  }
}
