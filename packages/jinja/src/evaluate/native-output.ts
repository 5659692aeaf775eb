import { fail } from '../errors.ts'
import { parseLiteral } from '../syntax/literals.ts'
import type { Expression } from '../syntax/tree.ts'
import { str } from '../values/printing.ts'
import { isFloat, isInt, type Value } from '../values/value.ts'
import { Output } from './statement.ts'

/** Keeps a lone value as it is. The `as_*` filters change nothing themselves: they are read here, from the expression. */
export class NativeOutput extends Output {
  private writes = 0
  private value: Value = ''
  private filter: string | undefined

  override write(value: Value, from?: Expression): void {
    if (++this.writes === 1) {
      this.value = value
      this.filter = from?.kind === 'filter' ? from.name : undefined
      return
    }
    if (this.writes === 2) super.write(this.value)
    super.write(value)
  }

  result(): Value {
    const { filter } = this
    if (this.writes > 1) return this.text
    if (filter === 'as_text') return str(this.value)
    if (filter !== 'as_native' && filter !== 'as_bool' && filter !== 'as_number') return this.value
    const text = str(this.value)
    const literal = parseLiteral(text)
    const fits =
      filter === 'as_bool' ? typeof literal === 'boolean' : filter === 'as_native' || isInt(literal) || isFloat(literal)
    if (!fits) fail('value', `Could not convert value '${text}' into type '${filter.slice(3)}'`)
    return literal === undefined ? text : literal
  }
}
