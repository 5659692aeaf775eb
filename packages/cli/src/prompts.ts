import { createInterface } from 'node:readline'

import { engineError } from '@dvt/adapter-sdk'

export interface Prompts {
  /** Asks until `problem` finds none. An empty answer is `standard`. */
  text(question: string, standard?: string, problem?: (answer: string) => string | undefined): Promise<string>
  /** No, unless the answer is yes. */
  confirm(question: string): Promise<boolean>
}

/** Ctrl-C or Ctrl-D at a question rejects with DVT111. */
export async function withPrompts<Result>(work: (prompts: Prompts) => Promise<Result>): Promise<Result> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const answers = terminal[Symbol.asyncIterator]()
  const text: Prompts['text'] = async (question, standard = '', problem = () => undefined) => {
    for (;;) {
      terminal.setPrompt(`${question}${standard === '' ? '' : ` [${standard}]`} `)
      terminal.prompt()
      const typed = await answers.next()
      if (typed.done) throw engineError('cancelled', 'Cancelled at a question. Nothing was changed.')
      const answer = typed.value.trim() || standard
      const complaint = problem(answer)
      if (complaint === undefined) return answer
      process.stdout.write(`${complaint}\n`)
    }
  }
  try {
    return await work({ text, confirm: async (question) => /^y(es)?$/i.test(await text(`${question} (y/N)`)) })
  } finally {
    terminal.close()
  }
}
