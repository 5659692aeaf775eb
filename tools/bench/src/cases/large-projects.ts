import { readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

import { runCommand, testPrograms } from '@dvt/test-engines'

import { type Bench, count } from '../bench.ts'
import { type Benchmark, type Contender, type Figure, median, race } from '../benchmark.ts'
import { type Project, writeProject } from '../project.ts'

/** Two tests for each model, ten models to a folder, and a loop in every third. */
function generated(bench: Bench, models: number): Project {
  const files: Record<string, string> = {}
  for (let first = 0; first < models; first += 10) {
    const indexes = Array.from({ length: 10 }, (_, offset) => first + offset)
    for (const index of indexes) {
      const columns = index % 3 === 0 ? `{% for name in ['x', 'y'] %}a.{{ name }}, {% endfor %}` : 'a.x, a.y, '
      const joined = `select ${columns}a.id from {{ ref('m${index - 1}') }} a join {{ ref('m${index >> 1}') }} b using (id)`
      files[`models/f${first}/m${index}.sql`] =
        `{{ config(tags=['t${index % 7}']) }}\n${index === 0 ? 'select 1 id, 1 x, 1 y' : joined}\n`
    }
    const described = indexes.map(
      (index) => `  - name: m${index}\n    columns:\n      - name: id\n        data_tests: [unique, not_null]\n`,
    )
    files[`models/f${first}/models.yml`] = `version: 2\nmodels:\n${described.join('')}`
  }
  const outputs = { dvt: { type: 'duckdb', path: 'bench.duckdb' }, dbt: { type: 'stub', database: 'bench', schema: 'main' } }
  return writeProject(bench, { outputs, files })
}

function cold(project: Project, models: number, run: () => Promise<unknown>): Contender {
  return {
    before: () => rm(join(project.folder, 'target'), { recursive: true, force: true }),
    run,
    async check() {
      const { nodes } = JSON.parse(readFileSync(join(project.folder, 'target/manifest.json'), 'utf8')) as {
        readonly nodes: object
      }
      if (Object.keys(nodes).length !== 3 * models) throw new Error(`The manifest does not have ${3 * models} nodes`)
    },
  }
}

export const againstDbt: Benchmark = async (bench) => {
  const programs = await testPrograms('dbt-core', { kind: 'conda', packages: ['dbt-core=1.11.7', 'python=3.10'] })
  const models = 10 * bench.rows(100)
  const project = generated(bench, models)
  const env = {
    PYTHONPATH: fileURLToPath(new URL('../fixtures/dbt-stub', import.meta.url)),
    PYTHONPYCACHEPREFIX: bench.path('bytecode'),
    DO_NOT_TRACK: '1',
    DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
  }
  const dbt = (...args: readonly string[]): Promise<string> =>
    runCommand({
      file: join(programs.folder(), 'bin/dbt'),
      args: [...args, '--target', 'dbt', '--no-populate-cache'],
      cwd: project.folder,
      env,
    })
  // Python compiles its modules on first use, which is no part of parsing.
  await dbt('parse')
  const figures: Figure[] = []
  for (const command of ['parse', 'compile']) {
    const seconds = await race(bench.runs, {
      dbt: cold(project, models, () => dbt(command)),
      dvt: cold(project, models, () => project.dvt(command)),
    })
    const work = `\`${command}\` from cold, ${count(models)} models and ${count(2 * models)} tests`
    figures.push({ work, baseline: 'dbt-core 1.11.7', unit: 's', dvt: seconds.dvt, other: seconds.dbt, target: 0.1 })
  }
  return figures
}

export const tenfold: Benchmark = async (bench) => {
  const models = 10 * bench.rows(100)
  const sized = (size: number): Contender & { readonly peaks: number[] } => {
    const [project, peaks] = [generated(bench, size), [] as number[]]
    return { ...cold(project, size, async () => peaks.push(await project.peakMemory('compile'))), peaks }
  }
  const [small, large] = [sized(models), sized(10 * models)]
  const seconds = await race(bench.runs, { small, large })
  const baseline = `${count(models)} models`
  return [
    {
      work: `\`compile\`, ${count(10 * models)} models`,
      baseline,
      unit: 's',
      dvt: seconds.large,
      other: seconds.small,
      target: 10,
    },
    { work: 'The same: peak memory', baseline, unit: 'MB', dvt: median(large.peaks), other: median(small.peaks), target: 10 },
  ]
}
