import type { DvtError } from '@dvt/adapter-sdk'

import { asText, type Dict } from '../data.ts'
import { placed } from '../faults.ts'
import { parseExposure, parseGroup, patchMacro } from './declared.ts'
import type { Parsing } from './parsing.ts'
import { blameNodes, indexDrafts, patchNodes, type DraftIndex } from './patch-nodes.ts'
import { readPropertiesFiles, renderEntry, type Entry } from './properties-files.ts'
import { parseMetric, parseSavedQuery, parseSemanticModel } from './semantic-layer.ts'
import { parseSource } from './sources.ts'
import { parseUnitTest } from './unit-tests.ts'

/** Why a source or a node is missing, by `<section>.<name>`: whatever refers to it gets this error and not "unknown". */
export type Lost = Map<string, DvtError>

/** Reads every package's properties files. The root project is first, so its source overrides are known in time. */
export async function parseProperties(packages: readonly Parsing[]): Promise<Lost> {
  const index = indexDrafts(packages[0]?.drafts ?? [])
  const lost: Lost = new Map()
  const overrides = new Map<string, Dict>()
  for (const parsing of packages) {
    const { entries, broken } = readPropertiesFiles(parsing)
    for (const file of broken) {
      blameNodes(parsing, index, file)
      for (const { section, name } of file.names) lost.set(`${section}.${name}`, file.error)
    }
    for (const entry of entries) {
      try {
        if (entry.section === 'unit_tests') await parseUnitTest(parsing, entry)
        else parseEntry(parsing, entry, index, overrides)
      } catch (caught) {
        const error = placed(caught, entry.place)
        parsing.errors.push(error)
        lost.set(`${entry.section}.${entry.name}`, error)
      }
    }
  }
  return lost
}

function parseEntry(parsing: Parsing, entry: Entry, index: DraftIndex, overrides: Map<string, Dict>): void {
  switch (entry.section) {
    case 'sources': {
      const overridden = asText(entry.written['overrides'])
      if (overridden !== null) return void overrides.set(`${overridden}.${entry.name}`, renderEntry(parsing, entry))
      return parseSource(parsing, entry, overrides.get(`${parsing.owner.name}.${entry.name}`))
    }
    case 'macros':
      return patchMacro(parsing, entry)
    case 'groups':
      return parseGroup(parsing, entry)
    case 'exposures':
      return parseExposure(parsing, entry)
    case 'semantic_models':
      return parseSemanticModel(parsing, entry)
    case 'metrics':
      return parseMetric(parsing, entry)
    case 'saved_queries':
      return parseSavedQuery(parsing, entry)
    default:
      return patchNodes(parsing, index, entry)
  }
}
