interface Token {
  readonly text: string
  /** Lower case and unquoted. Empty for white space and comments. */
  readonly word: string
}

interface Definition {
  readonly name: string
  readonly sql: string
  /** The tokens that can see it. */
  readonly scope: readonly [start: number, end: number]
}

const tokenPattern = /(\s+|--[^\n]*|\/\*[\s\S]*?\*\/)|'[^']*'|\[((?:[^\]]|\]\])*)\]|"([^"]*)"|[\p{L}\p{N}_@#$]+|[\s\S]/gu

function tokenize(sql: string): Token[] {
  return Array.from(sql.matchAll(tokenPattern), ([text, blank, bracketed, quoted]) => {
    const name = bracketed ?? quoted
    // A quoted bracket or semicolon is not punctuation.
    return { text, word: blank ? '' : (name !== undefined && /\p{L}/u.test(name) ? name : text).toLowerCase() }
  })
}

function hoistStatement(tokens: readonly Token[]): string | undefined {
  const word = (at: number): string | undefined => tokens[at]?.word
  const next = (at: number): number => (word(at) === '' ? next(at + 1) : at)
  const text = (start: number, end: number): string => tokens.slice(start, end).reduce((sql, token) => sql + token.text, '')
  const closing = (open: number): number => {
    for (let at = open, depth = 0; at < tokens.length; at++) {
      depth += Number(word(at) === '(') - Number(word(at) === ')')
      if (depth === 0) return at
    }
    return tokens.length
  }
  /** Where the query of `name [(columns)] AS (query)` opens. */
  const opening = (name: number): number | undefined => {
    const after = next(name + 1)
    const keyword = word(after) === '(' ? next(closing(after) + 1) : after
    return word(keyword) === 'as' && word(next(keyword + 1)) === '(' ? next(keyword + 1) : undefined
  }
  const definitions: Definition[] = []

  /** The text of some tokens without their WITH clauses, which go to `definitions`, innermost first. */
  function lift(start: number, end: number): string {
    let [rest, sql] = [start, '']
    for (let lead = next(start); word(lead) === (rest === start ? 'with' : ','); lead = next(rest)) {
      const name = next(lead + 1)
      const open = opening(name)
      if (open === undefined) break
      rest = closing(open) + 1
      const body = lift(open + 1, rest - 1)
      definitions.push({ name: word(name) ?? '', sql: `${text(name, open)}(${body})`, scope: [start, end] })
    }
    for (let at = rest; at < end; at++) {
      const close = word(at) === '(' ? closing(at) : at
      sql += close === at ? text(at, at + 1) : `(${lift(at + 1, close)}${text(close, close + 1)}`
      at = close
    }
    return sql
  }

  if (!/^(?:with|select|insert|update|delete|merge)$/.test(word(next(0)) ?? '')) return undefined
  const body = lift(0, tokens.length)
  if (definitions.every(({ scope }) => scope[0] === 0)) return undefined
  const captures = ({ name, scope: [start, end] }: Definition): boolean =>
    tokens.some(
      (token, at) =>
        /^(?:from|join|,|with|using|into)$/.test(token.word) &&
        (at < start || at >= end) &&
        word(next(at + 1)) === name &&
        !/^(?:\.|from)$/.test(word(next(next(at + 1) + 1)) ?? ''),
    )
  if (definitions.some(captures)) return undefined
  return `with ${definitions.map(({ sql }) => sql).join(',\n')}\n${body.trimStart()}`
}

/**
 * T-SQL takes WITH only at the start of a statement, and Oracle none inside another, whereas tests and ephemeral models put a query inside another.
 *
 *     select count(*) from (with a as (…) select * from a) t   ->   with a as (…) select count(*) from (select * from a) t
 *
 * A statement is left for the server to refuse if a name, once lifted, could stand for something else of that name.
 */
export function hoistWith(sql: string): string {
  if (!/\((?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*with\b/i.test(sql)) return sql
  const statements: Token[][] = [[]]
  for (const token of tokenize(sql)) {
    if (token.word === ';') statements.push([])
    else statements.at(-1)?.push(token)
  }
  return statements.map((tokens) => hoistStatement(tokens) ?? tokens.map(({ text }) => text).join('')).join(';')
}
