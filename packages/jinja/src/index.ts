import { hostObject } from './values/host.ts'
import type { HostObject } from './values/value.ts'

export type { Block, BlockTag, Macro, ParseOptions, RenderOptions, StaticCall, Template } from './api.ts'
export { templateError } from './errors.ts'
export { returnFunction } from './evaluate/activation.ts'
export { fromJson, toJson } from './library/json.ts'
export { andThen, mapInOrder, type MaybeAsync } from './maybe-async.ts'
export { compile, hasJinja, splitBlocks } from './template.ts'
export { callValue, getAttribute, getItem } from './values/access.ts'
export { compare, equals } from './values/comparison.ts'
export { decimal } from './values/decimal.ts'
export { Dict, PySet } from './values/dict.ts'
export { bindArguments, HostFunction, hostFunction, hostObject, type HostResult, type Scope } from './values/host.ts'
export { fromJs, toJs } from './values/plain-data.ts'
export { repr, str } from './values/printing.ts'
export { isTruthy, iterate } from './values/protocols.ts'
export { Float, float, HostObject, int, isFloat, isInt, noKwargs, Tuple, typeName, Undefined } from './values/value.ts'
export type { CallSite, Kwargs, UndefinedMode, Value } from './values/value.ts'

export const modules = hostObject('module', {})
export declare function parseDate(text: string): HostObject
export declare function parseDateTime(text: string): HostObject
export declare function parseTime(text: string): HostObject
