import type { TpchTable } from './statements.ts'

export type Cell = string | number

const regions = ['AFRICA', 'AMERICA', 'ASIA', 'EUROPE', 'MIDDLE EAST']
const nations =
  `ALGERIA:0,ARGENTINA:1,BRAZIL:1,CANADA:1,EGYPT:4,ETHIOPIA:0,FRANCE:3,GERMANY:3,INDIA:2,INDONESIA:2,IRAN:4,IRAQ:4,JAPAN:2,\
JORDAN:4,KENYA:0,MOROCCO:0,MOZAMBIQUE:0,PERU:1,CHINA:2,ROMANIA:3,SAUDI ARABIA:4,VIETNAM:2,RUSSIA:3,UNITED KINGDOM:3,UNITED STATES:1`
    .split(',')
    .map((nation) => nation.split(':'))
/** The nations that the queries name, drawn more often so that every query has an answer at a small scale. */
const namedNations = [2, 3, 6, 7, 8, 20]
const colours = ['green', 'forest', 'Green', 'ivory', 'khaki', 'linen', 'navy', 'olive', 'peach', 'plum', 'rose', 'tan']
const words = [
  'special',
  'requests',
  'Customer',
  'Complaints',
  'SPECIAL',
  'quiet',
  'parcels',
  'late',
  'final',
  'bold',
  'even',
  'café',
]
const shipModes = ['AIR', 'MAIL', 'SHIP', 'AIR REG', 'RAIL', 'TRUCK', 'FOB']
const dayMs = 86_400_000
const firstDay = Date.UTC(1992, 0, 1) / dayMs
const today = Date.UTC(1995, 5, 17) / dayMs

interface Draws {
  between(least: number, most: number): number
  pick(items: readonly string[]): string
  nation(): number
  remark(): string
  phone(nation: number): string
}

/** Random draws that depend only on the seed, so that any row can be made again alone. */
function drawsFor(table: number, key: number): Draws {
  let state = Math.imul(key + 1, 0x9e3779b1) ^ Math.imul(table + 1, 0x85ebca6b)
  const between = (least: number, most: number): number => {
    state = (state + 0x6d2b79f5) | 0
    let bits = Math.imul(state ^ (state >>> 15), state | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return least + (((bits ^ (bits >>> 14)) >>> 0) % (most - least + 1))
  }
  /** The first item is drawn more often. */
  const pick = (items: readonly string[]): string => items[between(0, 3) === 0 ? 0 : between(0, items.length - 1)] ?? ''
  const nation = (): number => (between(0, 1) === 0 ? (namedNations[between(0, 5)] ?? 0) : between(0, 24))
  const remark = (): string => `${pick(words)} ${pick(words)} ${pick(words)}`
  const phone = (nationKey: number): string =>
    `${nationKey + 10}-${between(100, 999)}-${between(100, 999)}-${between(1000, 9999)}`
  return { between, pick, nation, remark, phone }
}

const money = (cents: number): string => (cents / 100).toFixed(2)
const date = (day: number): string => new Date(day * dayMs).toISOString().slice(0, 10)
const numbered = (label: string, key: number): string => `${label}#${String(key).padStart(9, '0')}`
const retailCents = (part: number): number => 90_000 + (Math.floor(part / 10) % 20_001) + 100 * (part % 1000)

/** At scale 1 there are 1,500,000 orders, and four lines for each on average. */
export function tpchRows(scale: number): Record<TpchTable, () => Iterable<readonly Cell[]>> {
  const suppliers = Math.max(60, Math.round(10_000 * scale))
  const parts = Math.round(200_000 * scale)
  const customers = Math.round(150_000 * scale)
  const orders = customers * 10
  const supplierOf = (part: number, i: number): number => ((part + i * Math.floor(suppliers / 4)) % suppliers) + 1

  function* each(count: number, rows: (key: number) => readonly (readonly Cell[])[]): Generator<readonly Cell[]> {
    for (let key = 1; key <= count; key++) yield* rows(key)
  }

  function order(key: number): { readonly head: readonly Cell[]; readonly lines: readonly (readonly Cell[])[] } {
    const { between, pick, remark } = drawsFor(0, key)
    const placed = firstDay + between(0, 2405)
    const statuses = new Set<string>()
    let total = 0
    const lines = Array.from({ length: between(1, 7) }, (_, i): Cell[] => {
      const [part, quantity, shipped] = [between(1, parts), between(1, 50), placed + between(1, 121)]
      const [cents, received, status] = [quantity * retailCents(part), shipped + between(1, 30), shipped > today ? 'O' : 'F']
      total += cents
      statuses.add(status)
      const keys = [key, part, supplierOf(part, between(0, 3)), i + 1]
      const amounts = [quantity, money(cents), money(between(0, 10)), money(between(0, 8))]
      const dates = [shipped, placed + between(30, 90), received].map(date)
      const instruction = pick(['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'])
      return [
        ...keys,
        ...amounts,
        received > today ? 'N' : pick(['R', 'A']),
        status,
        ...dates,
        instruction,
        pick(shipModes),
        remark(),
      ]
    })
    // A third of the customers never order.
    const drawn = between(1, customers)
    const priority = pick(['1-URGENT', '2-HIGH', '3-MEDIUM', '4-NOT SPECIFIED', '5-LOW'])
    const status = statuses.size > 1 ? 'P' : [...statuses].join()
    const customer = drawn % 3 === 0 ? drawn - 1 : drawn
    return {
      head: [key, customer, status, money(total), date(placed), priority, numbered('Clerk', between(1, 1000)), 0, remark()],
      lines,
    }
  }

  return {
    region: () => regions.map((name, key) => [key, name, 'a region']),
    nation: () => nations.map(([name = '', region], key) => [key, name, Number(region), 'a nation']),
    supplier: () =>
      each(suppliers, (key) => {
        const { between, nation, phone, remark } = drawsFor(1, key)
        const home = nation()
        return [
          [key, numbered('Supplier', key), `${key} Mill Lane`, home, phone(home), money(between(-99_999, 999_999)), remark()],
        ]
      }),
    customer: () =>
      each(customers, (key) => {
        const { between, nation, phone, pick, remark } = drawsFor(2, key)
        const [home, balance] = [nation(), money(between(-99_999, 999_999))]
        const segment = pick(['BUILDING', 'AUTOMOBILE', 'FURNITURE', 'MACHINERY', 'HOUSEHOLD'])
        return [[key, numbered('Customer', key), `${key} High Street`, home, phone(home), balance, segment, remark()]]
      }),
    part: () =>
      each(parts, (key) => {
        const { between, pick, remark } = drawsFor(3, key)
        const brand = pick(['23', '12', '34', '45', '11', '52'])
        const grade = pick(['ECONOMY', 'PROMO', 'MEDIUM', 'STANDARD'])
        const type = `${grade} ${pick(['ANODIZED', 'POLISHED', 'PLATED'])} ${pick(['STEEL', 'BRASS', 'TIN'])}`
        const container = `${pick(['MED', 'SM', 'LG', 'JUMBO'])} ${pick(['BOX', 'CASE', 'PKG', 'BAG', 'DRUM'])}`
        const size = between(0, 7) === 0 ? 15 : between(1, between(10, 50))
        const name = `${pick(colours)} ${pick(colours)}`
        return [
          [
            key,
            name,
            `Manufacturer#${brand[0]}`,
            `Brand#${brand}`,
            type,
            size,
            container,
            money(retailCents(key)),
            remark().slice(0, 23).trim(),
          ],
        ]
      }),
    partsupp: () =>
      each(parts, (key) => {
        const { between, remark } = drawsFor(4, key)
        return [0, 1, 2, 3].map((i) => [key, supplierOf(key, i), between(1, 9999), money(between(100, 100_000)), remark()])
      }),
    orders: () => each(orders, (key) => [order(key).head]),
    lineitem: () => each(orders, (key) => order(key).lines),
  }
}
