import type { Block, ParseOptions, Template } from './api.ts'
import type { MaybeAsync } from './maybe-async.ts'
import type { CallSite, HostObject, Kwargs, Value } from './values/value.ts'

export type { Block, BlockTag, Macro, ParseOptions, RenderOptions, StaticCall, Template } from './api.ts'
export { templateError } from './errors.ts'
export { andThen, mapInOrder, type MaybeAsync } from './maybe-async.ts'
export { Dict, PySet } from './values/dict.ts'
export { bindArguments, HostFunction, hostFunction, hostObject, type HostResult, type Scope } from './values/host.ts'
export { Float, float, HostObject, int, isFloat, isInt, noKwargs, Tuple, typeName, Undefined } from './values/value.ts'
export type { CallSite, Kwargs, UndefinedMode, Value } from './values/value.ts'

export declare function compile(source: string, options?: ParseOptions): Template
/** The top-level macros and declared blocks of a file. Text outside them is ignored. */
export declare function splitBlocks(source: string, options?: ParseOptions): Block[]
/** Whether text holds any `{{`, `{%` or `{#`. */
export declare function hasJinja(text: string): boolean
/** Put it in the scope as `return`: it ends the nearest macro with its argument. */
export declare const returnFunction: HostObject
/** `datetime`, `re`, `pytz` and `itertools`, as attributes. */
export declare const modules: HostObject
export declare function callValue(callee: Value, args?: readonly Value[], kwargs?: Kwargs, site?: CallSite): MaybeAsync<Value>
/** `value.name`, as a template sees it. */
export declare function getAttribute(value: Value, name: string): Value | undefined
export declare function str(value: Value): string
export declare function repr(value: Value): string
export declare function isTruthy(value: Value): boolean
export declare function equals(left: Value, right: Value): boolean
export declare function compare(left: Value, right: Value): number
export declare function iterate(value: Value): readonly Value[]
/** Deep copy. Plain objects and Maps become dicts, Dates UTC datetimes, `undefined` None. Host objects pass through. */
export declare function fromJs(data: unknown): Value
/** Deep copy. Dicts become plain objects, tuples and sets arrays, dates ISO text, Undefined `undefined`. Other host objects pass through. */
export declare function toJs(value: Value): unknown
/** Python's `json.dumps` and `json.loads`. */
export declare function toJson(value: Value, options?: { sortKeys?: boolean; indent?: number | string }): string
export declare function fromJson(text: string): Value
export declare function decimal(text: string): HostObject
/** From ISO 8601 text, as Python's `fromisoformat`. Their `str()` is Python's, and `typeName` is `date`, `datetime` or `time`. */
export declare function parseDate(text: string): HostObject
export declare function parseDateTime(text: string): HostObject
export declare function parseTime(text: string): HostObject
