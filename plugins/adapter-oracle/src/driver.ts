import type oracledb from 'oracledb'

import { keepExactTimes, type TimeParser } from './values.ts'

export type Driver = typeof oracledb

/** It has no type declarations. */
const codecPath = 'oracledb/lib/impl/datahandlers/buffer.js'

export async function loadDriver(): Promise<Driver> {
  const { default: driver } = await import('oracledb')
  const { default: codec } = (await import(codecPath)) as { default: { BaseBuffer: { prototype: TimeParser } } }
  keepExactTimes(codec.BaseBuffer.prototype)
  return driver
}
