import type { DvtError } from '@dvt/adapter-sdk'
import type { ManifestNode } from '@dvt/project'

import { Context } from '../context/context.ts'
import { templateLine } from '../source-line.ts'
import { manifestValue } from '../values/convert.ts'
import type { Observer } from './database.ts'

/** Logs a node's statements, gives them the project's `query-comment`, and places their errors in the node's file. */
export function queryObserver(context: Context): Observer {
  const { run, node, setting } = context
  const connection = setting.venue?.connection
  const settings = connection === undefined ? undefined : run.project.config.queryComment
  let comment: Promise<string> | undefined
  return {
    async beforeQuery(sql) {
      const text = settings?.comment ? await (comment ??= renderComment(context, settings.comment)) : ''
      const sent = !text ? sql : settings?.append ? `${sql.replace(/;\s*$/, '')}\n/* ${text} */` : `/* ${text} */\n${sql}`
      run.options.onEvent({ kind: 'sql', node: node?.unique_id, connection, sql: sent })
      return sent
    },
    onError: (error, sql) => error.at({ connection, ...(node && { file: node.dvt.file, line: sourceLine(node, sql, error) }) }),
  }
}

async function renderComment({ setting: { run, engine, target, node } }: Context, template: string): Promise<string> {
  const context = new Context({ run, engine, target })
  context.locals.set('node', node ? manifestValue(node) : null).set('connection_name', node?.unique_id ?? 'master')
  return (await context.render(template)).trim().replaceAll('*/', '* /').replaceAll('/*', '/ *')
}

/** The line of the node's file that the engine's error points at, where that can be told. */
function sourceLine(node: ManifestNode, sent: string, { sqlOffset }: DvtError): number | undefined {
  const compiled = node.compiled_code
  const start = compiled ? sent.indexOf(compiled) : -1
  if (!compiled || sqlOffset === undefined || start < 0 || sqlOffset < start || sqlOffset > start + compiled.length)
    return undefined
  const line = templateLine(node.raw_code, compiled, sqlOffset - start)
  return line === undefined ? undefined : node.dvt.line + line
}
