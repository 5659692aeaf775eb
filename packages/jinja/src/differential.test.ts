import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

import { DvtError } from '@dvt/adapter-sdk'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'

import { compile, decimal, hostFunction, modules, str } from './index.ts'

const missing = spawnSync('python3', ['-c', 'import jinja2']).status !== 0 && process.env.CI !== 'true'
const scope = { modules, decimal: hostFunction('decimal', ['text'], (text) => decimal(str(text))) }

/** Options between ` ¦ `. */
const pick = (options: string) => fc.constantFrom(...options.split(' ¦ '))
const glue = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((texts) => texts.join(''))

const number = pick('0 ¦ 1 ¦ 7 ¦ (-3) ¦ 2.5 ¦ (-0.125) ¦ 3.0 ¦ 1234567.891 ¦ 1e-7 ¦ true ¦ 1000')
const exact = pick("decimal('1.50') ¦ decimal('-0.007') ¦ decimal('300') ¦ 7 ¦ 9007199254740993")
const text = pick(`'' ¦ 'a,b,,c' ¦ ' Hello wORLD ' ¦ "it's" ¦ 'é😀x' ¦ 'a\\n\\nb' ¦ '-12' ¦ '3.7'`)
const list = pick("[] ¦ [3,1,2] ¦ ['b','A','a'] ¦ (1,2.0,1) ¦ range(5) ¦ {'b':1,'a':none}")
const any = fc.oneof(number, text, list, pick('none ¦ nope'))
const operator = pick('+ ¦ - ¦ * ¦ / ¦ // ¦ % ¦ < ¦ == ¦ ~ ¦ and ¦ or')
const dash = pick(' ¦ -')
const gap = pick(' ¦  x  ¦ \n ¦ \r\n y')
const moment = glue(
  'modules.datetime.',
  pick(
    "datetime(2024,2,29,13,5,9,120) ¦ date(2021,1,3) ¦ datetime.fromisoformat('1999-12-31T23:00:00+05:30') ¦ datetime.strptime('3 Mar 21','%d %b %y')",
  ),
)

const expressions = {
  arithmetic: glue(number, ' ', operator, ' ', number, ' ', operator, ' ', number),
  decimals: glue(exact, pick('+ ¦ - ¦ * ¦ / ¦ < ¦ =='), exact),
  'mixed types': glue('[', any, ' ', pick('+ ¦ == ¦ < ¦ in ¦ ~ ¦ or'), ' ', any, ']'),
  tests: glue(
    any,
    ' is ',
    pick('defined ¦ string ¦ number ¦ iterable ¦ sequence ¦ mapping ¦ float ¦ integer ¦ lower ¦ not none'),
  ),
  'scalar filters': glue(
    fc.oneof(number, text),
    '|',
    pick(
      "int ¦ float ¦ abs ¦ round ¦ round(2) ¦ round(-1) ¦ title ¦ trim ¦ center(9) ¦ tojson ¦ replace('','-',2) ¦ urlencode ¦ wordcount ¦ d('x',true)",
    ),
  ),
  'sequence filters': glue(
    list,
    '|',
    pick(
      "sort ¦ sort(true) ¦ unique|list ¦ batch(2,0)|list ¦ slice(2)|list ¦ max ¦ sum ¦ first ¦ join('-') ¦ map('string')|list ¦ select|list ¦ reverse|list ¦ list|tojson(2)",
    ),
  ),
  'string methods': glue(
    '[',
    text,
    pick(
      ".split() ¦ .split(',',1) ¦ .rsplit(',',1) ¦ .title() ¦ .strip('a ') ¦ .find('x') ¦ .zfill(6) ¦ .partition(',') ¦ .splitlines() ¦ [::-1] ¦ [1:-1] ¦ [2] ¦ |indent(2) ¦ |truncate(6,leeway=0)",
    ),
    ']',
  ),
  'brace formats': glue(
    "'{:",
    pick('>8 ¦ .2f ¦ +09.1f ¦ , ¦ ,.0f ¦ .3e ¦ g ¦ .1% ¦ 04d ¦ #x ¦ *^7'),
    "}'.format(",
    fc.oneof(number, text),
    ')',
  ),
  'percent formats': glue("'%", pick('s ¦ r ¦ 5d ¦ -6.2f ¦ 05d ¦ g ¦ .2s'), "|' % ", fc.oneof(number, text)),
  dates: glue(
    '(',
    moment,
    pick('+ ¦ -'),
    'modules.datetime.timedelta(hours=',
    number,
    '))',
    pick(" ¦ .isoformat() ¦ .weekday() ¦ .toordinal() ¦ .replace(day=1) ¦ .strftime('%a %b %j %U %W %V %I%p %z')"),
  ),
  'regular expressions': glue(
    'modules.re.',
    pick('findall ¦ split'),
    '(',
    pick("'\\\\w+' ¦ '(?i)(?P<a>[h-l])(.)' ¦ '\\\\,|\\\\-' ¦ 'b$' ¦ '[^,]{2,}'"),
    ',',
    text,
    ')',
  ),
  itertools: glue('modules.itertools.', pick('permutations ¦ combinations ¦ islice'), '(', list, ',2)|list'),
}
const templates = {
  ...Object.fromEntries(Object.entries(expressions).map(([name, expression]) => [name, glue('{{ ', expression, ' }}')])),
  statements: glue(
    gap,
    '{%',
    dash,
    ' for x in ',
    list,
    ' ',
    dash,
    '%}',
    gap,
    pick(
      '{{ loop.revindex }}{{ loop.previtem -}} ¦ {#- c -#} ¦ {% if loop.index > 1 %}{% break %}{% endif %} ¦ {% raw -%} {{ {%- endraw %} ¦ {% with y = x %}{{ y }}{% endwith %} ¦ {% set z | upper %}a{{ x }}{% endset %}{{ z }}',
    ),
    gap,
    '{%',
    dash,
    ' else %}none{% endfor ',
    dash,
    '%}',
    gap,
  ),
}

async function outputOf(template: string) {
  try {
    return await compile(template).render(scope)
  } catch (error) {
    if (error instanceof DvtError) return 'ERR'
    throw error
  }
}

describe.skipIf(missing)(`against Python's Jinja2${missing ? ' (skipped: no python3 with jinja2)' : ''}`, () => {
  it('gives the same output for generated templates', { timeout: 60_000 }, async () => {
    const samples = [...new Set(Object.values(templates).flatMap((template) => fc.sample(template, { seed: 1, numRuns: 150 })))]
    const oracle = spawnSync('python3', [fileURLToPath(new URL('testing/jinja2_oracle.py', import.meta.url))], {
      input: JSON.stringify(samples),
      encoding: 'utf8',
    })
    const expected = JSON.parse(oracle.stdout) as string[]
    const actual = await Promise.all(samples.map(outputOf))
    expect(expected.filter((output) => output !== 'ERR').length).toBeGreaterThan(samples.length * 0.7)
    expect(
      samples.flatMap((sample, index) =>
        actual[index] === expected[index] ? [] : [`${sample} gave ${actual[index]}, not ${expected[index]}`],
      ),
    ).toEqual([])
  })
})
