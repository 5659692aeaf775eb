import { describeConformance } from '@dvt/adapter-tests'
import { testServer } from '@dvt/test-engines'

import redshift from './index.ts'
import { insert } from './routes.ts'

const server = await testServer('postgres')

const likeRedshift = `
  create view svv_tables as select * from information_schema.tables;
  create view svv_columns as select * from information_schema.columns;
  create view svv_mv_info as select current_database()::text as database_name, schemaname::text as schema_name, matviewname::text as name from pg_matviews;
  create domain varbyte as bytea;
  create function from_hex(text) returns varbyte language sql return decode($1, 'hex');
  create function to_hex(varbyte) returns text language sql return encode($1, 'hex');
  create function getdate() returns timestamp language sql return now()::timestamp(0);
  create function len(text) returns integer language sql return length($1);
  do $$ begin execute format('alter database %I set standard_conforming_strings = off', current_database()); end $$`

const ownFunctions = ['dateadd', 'datediff', 'last_day', 'array_append', 'array_concat', 'listagg/ordered']
const refused = [
  'text_nul',
  'hugeint_39_digits',
  'date_bc',
  'date_infinity',
  'timestamp_bc',
  'timestamp_infinity',
  'timestamp_ns',
]

// Postgres cannot copy from S3: routes.test.ts covers that route.
describeConformance(process.env['DVT_TEST_REDSHIFT'] ? redshift : { ...redshift, loadRoutes: [insert] }, {
  missing: server.missing,
  async open() {
    const database = await server.createDatabase()
    await database.sql(likeRedshift)
    return { profile: { ...database.profile, type: 'redshift' }, close: () => database.drop() }
  },
  refuses: { ...Object.fromEntries(refused.map((name) => [`types/${name}`, 'DVT031'])), 'macros/listagg/limited': 'DVT401' },
  cannotRun: {
    ...Object.fromEntries(ownFunctions.map((name) => [`macros/${name}`, 'Postgres lacks the function'])),
    'names/longest names that differ only at the end': 'Postgres cuts names at 63 bytes',
  },
})
