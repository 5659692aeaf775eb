import { type Command, Config, type Interfaces, Plugin } from '@oclif/core'

import { commandTable, topics } from './command-table.ts'

async function loadable(id: string): Promise<Command.Loadable[]> {
  const command = (await commandTable.get(id)?.())?.default
  if (!command) return []
  command.id = id
  const named = <Value extends object>(values: Record<string, Value>): Record<string, Value & { name: string }> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { ...value, name }]))
  const { summary, description, examples, aliases, hiddenAliases } = command
  const flags = named({ ...command.baseFlags, ...command.flags }) as Command.Loadable['flags']
  const args = named(command.args) as Command.Loadable['args']
  return [{ id, summary, description, examples, aliases, hiddenAliases, hidden: false, flags, args, load: async () => command }]
}

/** oclif's configuration, with these commands. It is handed them, because a bundle has no folders for it to search. */
export async function oclifConfig(version: string, ids: readonly string[]): Promise<Config> {
  const pjson: Interfaces.PJSON = {
    name: 'dvt',
    version,
    oclif: {
      bin: 'dvt',
      description: 'Builds a dbt project whose tables live on different engines.',
      topicSeparator: ' ',
      additionalHelpFlags: ['-h'],
      topics,
    },
  }
  const root = process.cwd()
  const commands = (await Promise.all(ids.map(loadable))).flat()
  const plugin = Object.assign(new Plugin({ root, isRoot: true }), {
    name: 'dvt',
    root,
    version,
    pjson,
    commands,
    hooks: {},
    type: 'core',
  })
  const config = new Config({ root, pjson, plugins: new Map([['dvt', plugin]]) })
  await config.load()
  return config
}
