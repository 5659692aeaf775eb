import type { TsqlDriver } from '@dvt/adapter-kit'

/** Its declarations do not show the exports object, which is what the driver calls through. */
const valueParserPath = 'tedious/lib/value-parser.js'

export async function loadDriver(): Promise<TsqlDriver> {
  const { default: valueParser } = (await import(valueParserPath)) as { default: TsqlDriver['valueParser'] }
  return { tedious: await import('tedious'), valueParser, identity: await import('@azure/identity') }
}
