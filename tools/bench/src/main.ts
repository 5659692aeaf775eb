import { cpus, loadavg, totalmem } from 'node:os'
import { parseArgs } from 'node:util'

import { ownServers } from '@dvt/test-engines'

import { Bench } from './bench.ts'
import type { Figure } from './benchmark.ts'
import { benchmarks } from './cases/index.ts'

const options = { runs: { type: 'string', default: '3' }, scale: { type: 'string', default: '1' } } as const
const { values, positionals } = parseArgs({ options, allowPositionals: true })
const [runs, scale] = [Number(values.runs), Number(values.scale)]
if (positionals.some((name) => !(name in benchmarks)) || !(runs >= 1 && scale > 0)) {
  console.error(`Usage: npm run bench -- [--runs 3] [--scale 1] [${Object.keys(benchmarks).join('|')}]...`)
  process.exit(2)
}

function row({ work, baseline, unit, dvt, other, target }: Figure): string {
  const shown = (value: number): string =>
    `${unit !== 'rows' && value < 100 ? value.toPrecision(3) : Math.round(value).toLocaleString('en')} ${unit}`
  const verdict = target === undefined ? '' : `${target}x${dvt / other > target ? ', **missed**' : ''}`
  return `| ${work} | ${baseline} | ${shown(dvt)} | ${shown(other)} | ${(dvt / other).toPrecision(dvt < other ? 2 : 3)}x | ${verdict} |`
}

const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`
console.log(`${machine}. Load average at the start: ${loadavg()[0]?.toFixed(1)}. Medians of ${runs} runs, taken in turn.\n`)
console.log('| Work | Baseline | dvt | Baseline | Ratio | Target |\n|---|---|---|---|---|---|')

// Node reads these certificates as it starts, which can triple its start-up, and so flatter every ratio to that.
delete process.env['NODE_EXTRA_CA_CERTS']

const bench = new Bench(runs, scale)
bench.onClose(ownServers())
for (const name of positionals.length > 0 ? positionals : Object.keys(benchmarks)) {
  try {
    for (const figure of (await benchmarks[name]?.(bench)) ?? []) console.log(row(figure))
  } catch (error) {
    console.error(`${name} failed: ${String(error)}`)
    process.exitCode = 1
  }
}
await bench.close()
