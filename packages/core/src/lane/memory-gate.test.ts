import { setImmediate } from 'node:timers/promises'

import { describe, expect, it } from 'vitest'

import { duckdbFailure } from '../compute/failures.ts'
import { MemoryGate } from './memory-gate.ts'

const outOfMemory = () => duckdbFailure(new Error('Out of Memory Error: failed to allocate data'))

describe('a node that runs out of memory', () => {
  it('is run again with no other beside it', async () => {
    const gate = new MemoryGate()
    let running = 0
    const node = (needsAll: boolean) => async () => {
      let most = ++running
      for (let turn = 0; turn < 3; turn++) most = Math.max(most, await setImmediate().then(() => running))
      running--
      if (needsAll && most > 1) throw outOfMemory()
      return most
    }
    const late: Promise<number>[] = []
    const startAnother = () => void setImmediate().then(() => late.push(gate.run(node(false), () => {})))
    const [first, , third] = await Promise.all([true, false, true].map((needsAll) => gate.run(node(needsAll), startAnother)))
    expect([first, third, (await Promise.all(late)).length]).toEqual([1, 1, 2])
  })

  it('fails at once if it was alone already', async () => {
    let tries = 0
    const node = () => (tries++, Promise.reject(outOfMemory()))
    await expect(new MemoryGate().run(node, () => {})).rejects.toMatchObject({ code: 'DVT081' })
    expect(tries).toBe(1)
  })
})
