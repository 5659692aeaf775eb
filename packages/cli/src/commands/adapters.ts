import { problemText } from '@dvt/host'
import { listAdapters } from '@dvt/host/plugins'
import { Flags } from '@oclif/core'

import { adaptersJson, adaptersText } from '../output/adapters-text.ts'
import { PluginCommand } from '../plugin-command.ts'

export default class Adapters extends PluginCommand {
  static override summary = 'List the adapters, what each declares, and how it was verified.'
  static override description = 'Those that are not installed are listed too.'
  static override examples = ['dvt adapters', 'dvt adapters --json']
  static override flags = { json: Flags.boolean({ summary: 'Print the list as JSON.' }) }

  async run(): Promise<number> {
    const { flags } = await this.parse(Adapters)
    return this.attempt(async () => {
      const { adapters, problems } = await listAdapters()
      this.answer(flags.json ? adaptersJson(adapters) : adaptersText(adapters))
      for (const problem of problems) this.complain(`[WARNING] ${problemText(problem)}`)
    })
  }
}
