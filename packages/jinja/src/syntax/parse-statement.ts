import type { BlockTag } from '../api.ts'
import type { Cursor } from './cursor.ts'
import { parseExpression, parseFilter, parseOr, parseTuple } from './parse-expression.ts'
import type { Application, Expression, MacroDefinition, Parameter, Statement, Target } from './tree.ts'

interface Opening {
  readonly tag: string
  readonly at: number
}

const fileTags = new Set(['include', 'import', 'from', 'extends', 'block', 'autoescape'])

/** Statements up to the end, or up to a tag named in `enders`, whose name is then the cursor's token. */
export function parseStatements(cursor: Cursor, opening?: Opening, enders: readonly string[] = []): Statement[] {
  const statements: Statement[] = []
  while (!cursor.isKind('end')) {
    const { kind, text, at } = cursor.next()
    if (kind === 'text') {
      statements.push({ kind: 'text', text })
      continue
    }
    if (kind === '{{') statements.push({ kind: 'output', value: parseTuple(cursor) })
    else if (enders.includes(cursor.token.text)) return statements
    else statements.push(cursor.nested(() => parseTag(cursor, { tag: cursor.name(), at }, opening)))
    cursor.close()
  }
  return opening ? cursor.source.fail(opening.at, `This '${opening.tag}' block has no 'end${opening.tag}'.`) : statements
}

function parseSection(cursor: Cursor, opening: Opening, ...others: string[]): Statement[] {
  cursor.accept(':')
  cursor.close()
  return parseStatements(cursor, opening, [`end${opening.tag}`, ...others])
}

function parseBody(cursor: Cursor, opening: Opening): Statement[] {
  const body = parseSection(cursor, opening)
  cursor.next()
  return body
}

function parseTag(cursor: Cursor, opening: Opening, outer: Opening | undefined): Statement {
  const { tag, at } = opening
  switch (tag) {
    case 'if':
      return parseIf(cursor, opening)
    case 'for':
      return parseFor(cursor, opening)
    case 'set': {
      const target = parseTarget(cursor)
      if (cursor.accept('=')) return { kind: 'set', target, value: parseTuple(cursor) }
      return { kind: 'capture', target, filters: parseFilters(cursor), body: parseBody(cursor, opening) }
    }
    case 'do':
      return { kind: 'do', value: parseTuple(cursor) }
    case 'print':
      return { kind: 'output', value: parseExpression(cursor) }
    case 'filter':
      return {
        kind: 'capture',
        target: undefined,
        filters: [parseFilter(cursor), ...parseFilters(cursor)],
        body: parseBody(cursor, opening),
      }
    case 'with':
      return parseWith(cursor, opening)
    case 'macro':
      return { kind: 'macro', macro: parseMacro(cursor, opening, cursor.name(), parseParameters(cursor)) }
    case 'call': {
      const parameters = cursor.is('(') ? parseParameters(cursor) : []
      const call = parseExpression(cursor)
      if (call.kind !== 'call') return cursor.source.fail(at, "A 'call' block needs a call, such as name().")
      return { kind: 'call', call, caller: parseMacro(cursor, opening, 'caller', parameters) }
    }
    case 'break':
    case 'continue':
      return cursor.inLoop ? { kind: tag } : cursor.source.fail(at, `'${tag}' is outside a loop.`)
  }
  const tags = cursor.source.options.tags ?? {}
  const declared = Object.hasOwn(tags, tag) ? tags[tag] : undefined
  if (declared)
    return { kind: 'declared', macro: parseMacro(cursor, opening, cursor.name(), parseHeader(cursor, declared).parameters) }
  if (fileTags.has(tag)) return cursor.source.fail(at, `The '${tag}' tag is not supported.`, 'unsupported')
  const open = outer ? ` The '${outer.tag}' block from line ${cursor.source.position(outer.at).line} is still open.` : ''
  return cursor.source.fail(at, `Unexpected tag '${tag}'.${open}`)
}

function parseIf(cursor: Cursor, opening: Opening): Statement {
  const test = parseTuple(cursor, parseOr)
  const body = parseSection(cursor, opening, 'elif', 'else')
  const ender = cursor.next().text
  const otherwise = ender === 'elif' ? [parseIf(cursor, opening)] : ender === 'else' ? parseBody(cursor, opening) : []
  return { kind: 'if', test, body, otherwise }
}

function parseFor(cursor: Cursor, opening: Opening): Statement {
  const target = parseTarget(cursor)
  cursor.expect('in')
  const items = parseTuple(cursor, parseOr)
  const condition = cursor.accept('if') ? parseExpression(cursor) : undefined
  const recursive = cursor.accept('recursive')
  const { inLoop } = cursor
  cursor.inLoop = true
  const body = parseSection(cursor, opening, 'else')
  cursor.inLoop = inLoop
  const otherwise = cursor.next().text === 'else' ? parseBody(cursor, opening) : []
  return { kind: 'for', at: opening.at, target, items, condition, recursive, body, otherwise }
}

function parseWith(cursor: Cursor, opening: Opening): Statement {
  const targets: Target[] = []
  const values: Expression[] = []
  while (!cursor.isKind('close')) {
    if (targets.length > 0) cursor.expect(',')
    targets.push(parseTarget(cursor))
    cursor.expect('=')
    values.push(parseExpression(cursor))
  }
  return { kind: 'with', targets, values, body: parseBody(cursor, opening) }
}

function parseFilters(cursor: Cursor): Application[] {
  const filters: Application[] = []
  while (cursor.accept('|')) filters.push(parseFilter(cursor))
  return filters
}

function parseTarget(cursor: Cursor): Target {
  const first = parseSingleTarget(cursor)
  if (!cursor.is(',')) return first
  const items = [first]
  while (cursor.accept(',') && !cursor.is('in') && !cursor.is(')')) items.push(parseSingleTarget(cursor))
  return { kind: 'tuple', items }
}

function parseSingleTarget(cursor: Cursor): Target {
  if (cursor.accept('(')) {
    const inner = cursor.nested(parseTarget)
    cursor.expect(')')
    return inner
  }
  const name = cursor.name()
  return cursor.accept('.') ? { kind: 'attribute', owner: name, name: cursor.name() } : { kind: 'name', name }
}

function parseParameters(cursor: Cursor): Parameter[] {
  cursor.expect('(')
  let hasDefault = false
  return cursor.separated(')', () => {
    const { at } = cursor.token
    const name = cursor.name()
    const fallback = cursor.accept('=') ? parseExpression(cursor) : undefined
    if (hasDefault && !fallback)
      cursor.source.fail(at, `The parameter '${name}' needs a default, because an earlier one has one.`)
    hasDefault = fallback !== undefined
    return { name, fallback }
  })
}

export interface Header {
  readonly parameters: readonly Parameter[]
  readonly options: ReadonlyMap<string, Expression>
}

/** What follows a declared block's name. */
export function parseHeader(cursor: Cursor, { header }: BlockTag): Header {
  const options = new Map<string, Expression>()
  while (header === 'options' && cursor.accept(',')) {
    const { at } = cursor.token
    options.set(cursor.name(), cursor.accept('=') ? parseExpression(cursor) : { kind: 'constant', at, value: true })
  }
  return { options, parameters: header === 'signature' && cursor.is('(') ? parseParameters(cursor) : [] }
}

function parseMacro(cursor: Cursor, opening: Opening, name: string, parameters: readonly Parameter[]): MacroDefinition {
  const { inLoop } = cursor
  const earlier = cursor.mentions.length
  cursor.inLoop = false
  const body = parseBody(cursor, opening)
  cursor.inLoop = inLoop
  const mentions = new Set(cursor.mentions.slice(earlier))
  for (const parameter of parameters) mentions.delete(parameter.name)
  return { name, parameters, body, mentions }
}
