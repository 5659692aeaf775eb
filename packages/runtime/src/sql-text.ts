const blank = /\s+|--[^\n]*|\/\*[\s\S]*?\*\//y

/** The offset of the first character at or after `from` that is neither space nor comment. */
export function skipBlank(sql: string, from = 0): number {
  let offset = from
  for (blank.lastIndex = offset; blank.test(sql);) offset = blank.lastIndex
  return offset
}

export function isBlank(sql: string): boolean {
  return skipBlank(sql) === sql.length
}

/** Puts named queries ahead of the statement's own, if it has any. */
export function prependCtes(sql: string, ctes: readonly string[]): string {
  if (ctes.length === 0) return sql
  const start = skipBlank(sql)
  if (!/^with\b/i.test(sql.slice(start, start + 5))) return `with${ctes.join(', ')} ${sql}`
  const next = skipBlank(sql, start + 4)
  const end = /^recursive\b/i.test(sql.slice(next, next + 10)) ? next + 9 : start + 4
  return `${sql.slice(0, end)}${ctes.join(', ')},${sql.slice(end)}`
}

export function cte(name: string, sql: string): string {
  return ` ${name} as (\n${sql}\n)`
}

/** The line breaks keep a comment on the query's last line from hiding the bracket. */
export function subquery(sql: string, alias: string): string {
  return `(\n${sql}\n) ${alias}`
}

export function script(statements: readonly string[]): string {
  return statements.join(';\n')
}

const clauseWords =
  /^(where|group|order|having|limit|offset|fetch|window|qualify|union|intersect|except|minus|join|inner|left|right|full|cross|natural|outer|asof|semi|anti|lateral|on|using|for|tablesample|returning)\b/i

/** A filtered input is a subquery, which needs an alias; the one we gave it must go where the model gives its own. */
export function dropSpareAliases(sql: string): string {
  return sql.replace(/ _dbt_filtered_\w*/g, (alias: string, offset: number) => {
    const next = skipBlank(sql, offset + alias.length)
    const following = sql.slice(next, next + 16)
    return /^[\p{L}_"`[]/u.test(following) && !clauseWords.test(following) ? '' : alias
  })
}
