const commentsAndQuotes = /--[^\n]*|\/\*.*?\*\/|'(?:[^'\\]|\\.)*'|"[^"]*"|`[^`]*`|\$(\w*)\$.*?\$\1\$/gs

const writing =
  /(?:^|;)\s*(insert|update|delete|merge|replace|truncate|create|alter|rename|grant|revoke|comment|copy|load\s+data|optimize|vacuum|drop)\b/i

/**
 * The first word of a statement in `sql` that plainly writes. Not every engine has read-only sessions, so what a template sends
 * is looked at first. Only how statements begin is seen: a function that writes is for the engine to refuse.
 */
export function writingVerb(sql: string): string | undefined {
  return writing.exec(sql.replaceAll(commentsAndQuotes, ' '))?.[1]?.toUpperCase()
}
