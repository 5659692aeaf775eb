import { openProject } from '@dvt/host'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

import { nativeEngines, type NativeProject } from './native-engines.ts'

const event = (id: number | null, name: string, day = 1, extra = {}) => ({
  id,
  name,
  seen_at: `2031-03-0${day} 10:00:00`,
  ...extra,
})

for (const engine of nativeEngines) {
  describe.skipIf(engine.missing)(`native models on ${engine.title}`, () => {
    let project: NativeProject
    beforeAll(async () => {
      project = await engine.open('native')
    })
    afterAll(() => project.remove())

    it('rebuilds a view as a table and back, and keeps the old one when the SQL fails', async () => {
      for (const [kind, name] of [
        ['view', 'a'],
        ['view', 'b'],
        ['table', 'c'],
        ['table', 'd'],
        ['view', 'e'],
      ]) {
        await project.succeed('run', 'events event_names', { vars: { kind, events: [event(1, name!)] } })
        expect(await project.rows('select * from event_names')).toEqual([`1 ${name}`])
      }
      const { event_names: failed } = await project.dvt('run', 'event_names', { vars: { kind: 'table', expression: 'nope' } })
      expect(failed?.problems).toMatchObject([{ code: 'DVT403', place: { file: 'models/event_names.sql' } }])
      expect(await project.rows('select * from event_names')).toEqual(['1 e'])
    })

    it('builds empty tables under --empty, where the model aliases its input', async () => {
      await project.succeed('run', 'event_names', { empty: true, vars: { kind: 'table' } })
      expect(await project.rows('select count(*) from event_names')).toEqual(['0'])
    })

    it('appends without a key, replaces rows with one, and starts again on --full-refresh', async () => {
      const models = 'events appended keyed'
      await project.succeed('run', models, { vars: { events: [event(1, 'a'), event(2, 'b')] } })
      await project.succeed('run', models, { vars: { events: [event(2, 'longer'), event(3, 'c')] } })
      expect(await project.rows('select * from appended order by id')).toEqual(['1 a', '2 b', '3 c'])
      expect(await project.rows('select * from keyed order by id')).toEqual(['1 a', '2 longer', '3 c'])
      await project.succeed('run', 'keyed', { fullRefresh: true })
      expect(await project.rows('select * from keyed order by id')).toEqual(['2 longer', '3 c'])
    })

    it('keeps the deleted rows when the insert that follows fails', async () => {
      const { keyed } = await project.dvt('run', 'events keyed', {
        vars: { events: [event(2, 'a much longer name'), event(2, 'y')] },
      })
      expect(keyed?.status).toBe('error')
      expect(await project.rows('select * from keyed order by id')).toEqual(['2 longer', '3 c'])
    })

    /** Builds `configured` from one set of events, then runs it again over another. */
    async function twice(config: object, first: object[], second: object[]) {
      await project.succeed('run', 'events configured', { fullRefresh: true, vars: { config, events: first } })
      return (await project.dvt('run', 'events configured', { vars: { config, events: second } })).configured
    }
    const keyDecides = engine.type === 'mysql' || engine.type === 'sqlite'

    if (keyDecides) {
      it('lets the key decide, whatever the strategy, predicates and on_schema_change say', async () => {
        const config = {
          unique_key: ['id'],
          incremental_strategy: 'append',
          incremental_predicates: ['1 = 0'],
          on_schema_change: 'fail',
        }
        expect(await twice(config, [event(1, 'a')], [event(1, 'b', 1, { more: 1 })])).toMatchObject({ status: 'success' })
        expect(await project.rows('select id, name from configured')).toEqual(['1 b'])
      })
    } else {
      it('merges only the columns that it is told to', async () => {
        const config = { unique_key: 'id', incremental_strategy: 'merge', merge_exclude_columns: ['NAME'] }
        await twice(config, [event(1, 'a')], [event(1, 'b', 2), event(2, 'c', 3)])
        expect(await project.rows('select id, name, extract(day from seen_at) from configured order by id')).toEqual([
          '1 a 2',
          '2 c 3',
        ])
      })

      it.each([
        ['merge', 'DBT_INTERNAL_DEST.id > 1'],
        ['delete+insert', 'id > 1'],
      ])('%s matches only rows within incremental_predicates', async (strategy, predicate) => {
        const config = { unique_key: 'id', incremental_strategy: strategy, incremental_predicates: [predicate] }
        await twice(config, [event(1, 'a'), event(2, 'a')], [event(1, 'b'), event(2, 'b')])
        expect(await project.rows('select id, name from configured order by 1, 2')).toEqual(['1 a', '1 b', '2 b'])
      })

      it.each([
        ['append_new_columns', ['1 5 NULL', '2 NULL 7']],
        ['sync_all_columns', ['1 NULL', '2 7']],
      ])('follows a change of columns under %s', async (policy, rows) => {
        await twice({ on_schema_change: policy }, [{ id: 1, old: 5 }], [{ fresh: 7, id: 2 }])
        expect(await project.rows('select * from configured order by id')).toEqual(rows)
      })

      it('names the columns under on_schema_change: fail, and an unknown strategy at once', async () => {
        const changed = await twice({ on_schema_change: 'fail' }, [{ id: 1 }], [{ id: 2, fresh: 7 }])
        expect(changed?.problems).toMatchObject([{ code: 'DVT338', message: expect.stringContaining('new in the model: fresh') }])
        const { configured } = await project.dvt('run', 'configured', {
          fullRefresh: true,
          vars: { config: { incremental_strategy: 'insert_overwrite' } },
        })
        expect(configured?.problems).toMatchObject([{ code: 'DVT336', fix: expect.stringContaining('merge') }])
      })

      it('builds a microbatch model a day at a time, and replaces only the days asked for', async () => {
        const run = (events: object[], eventTimeStart: string, eventTimeEnd: string) =>
          project.succeed('run', 'events batched', { vars: { events }, eventTimeStart, eventTimeEnd })
        const { batched } = await run(
          [event(1, 'a', 1), event(2, 'b', 2), event(3, 'c', 3), event(4, 'd', 4)],
          '2031-03-01',
          '2031-03-04',
        )
        expect(batched?.batches?.successful).toHaveLength(3)
        await run([event(1, 'x', 1), event(5, 'y', 2)], '2031-03-02', '2031-03-03')
        expect(await project.rows('select id, name, batch from batched order by id')).toEqual([
          '1 a 20310301',
          '3 c 20310303',
          '5 y 20310302',
        ])
      })

      it('goes on after a batch fails, and retries that batch alone', async () => {
        const period = { eventTimeStart: '2031-03-01', eventTimeEnd: '2031-03-04' }
        await project.succeed('run', 'events', { vars: { events: [event(6, 'a', 1), event(7, 'b', 2), event(8, 'c', 3)] } })
        const { batched } = await project.dvt('run', 'batched', { ...period, env: { BROKEN_BATCH: '20310302' } })
        expect(batched?.status).toBe('partial success')
        expect(await project.rows('select id from batched order by id')).toEqual(['5', '6', '8'])
        const { results } = await openProject(project.options()).retry()
        expect(results[0]?.batches?.successful).toEqual([['2031-03-02T00:00:00+00:00', '2031-03-03T00:00:00+00:00']])
        expect(await project.rows('select id from batched order by id')).toEqual(['6', '7', '8'])
      })
    }

    it('builds a contracted table in the declared order, and refuses rows or columns that break the contract', async () => {
      await project.succeed('run', 'events promised')
      const twin = await project.dvt('run', 'events promised', { vars: { events: [event(2, 'a'), event(2, 'b')] } })
      expect(twin.promised?.status).toBe('error')
      const { promised } = await project.dvt('run', 'promised', { vars: { columns: 'name as id, seen_at' } })
      const message = promised?.problems?.[0]?.message ?? ''
      expect(message).toMatch(/seen_at .*missing in contract.*name .*missing in definition/s)
      expect(/id .*data type mismatch/.test(message)).toBe(engine.type !== 'sqlite')
      expect(await project.rows('select * from promised')).toEqual(['1 a'])
    })

    it('judges data tests by severity, thresholds and `where`, and stores failures', async () => {
      await project.succeed('run', 'events labelled', {
        vars: { events: [event(1, 'a'), event(1, 'b'), event(2, 'c'), event(null, 'a')] },
      })
      const results = await project.dvt('test', 'test_type:data')
      expect(
        Object.fromEntries(Object.entries(results).map(([name, { status, failures }]) => [name, `${status} ${failures}`])),
      ).toEqual({
        ids_unique: 'fail 1',
        ids_present: 'fail 1',
        ids_related: 'pass 0',
        ids_unique_where: 'pass 0',
        names_warn: 'warn 2',
        names_tolerated: 'pass 0',
        names_stored: 'fail 1',
        no_high_ids: 'pass 0',
      })
      expect(await project.rows('select n_records from names_stored')).toEqual(['1'])
    })

    it('runs unit tests on fixtures, and shows the rows that differ', async () => {
      const results = await project.dvt('test', 'test_type:unit')
      expect(results.labels_late_rows).toMatchObject({ status: 'pass' })
      expect(results.expects_the_wrong_label).toMatchObject({
        status: 'fail',
        message: expect.stringMatching(/not expected +\| late.*missing +\| b/s),
      })
    })
  })
}
