import { engineError } from '@dvt/adapter-sdk'

const tokens = /--[^\n]*|\/\*.*?\*\/|\be'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|\$(\w*)\$.*?\$\1\$|\w+|\S/gis

/** The SQL without its closing semicolon, so that it can be a subquery. A second statement is refused. */
export function singleSelect(sql: string): string {
  if (!sql.includes(';')) return sql
  let end: number | undefined
  for (const { 0: token, index } of sql.matchAll(tokens)) {
    if (token === ';') end ??= index
    else if (end !== undefined && !token.startsWith('--') && !token.startsWith('/*')) {
      const fix = 'Keep one SELECT, and move other statements to a hook.'
      throw engineError('sql', 'A query over several connections must be one SELECT, and this holds a second statement.', {
        fix,
        sqlOffset: index,
      })
    }
  }
  return sql.slice(0, end)
}
