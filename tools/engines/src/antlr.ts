import { createRequire } from 'node:module'

interface Recognizer {
  readonly interpreter: { setPredictionMode(mode: number): void }
  removeErrorListeners(): void
  addErrorListener(listener: {
    syntaxError(from: unknown, token: unknown, line: number, column: number, message: string): void
  }): void
}

type Classes = Readonly<Record<string, new (...inputs: unknown[]) => Recognizer & Readonly<Record<string, () => void>>>>

const grammars = { tsql: ['TSql', 'tsql_file'], plsql: ['PlSql', 'sql_script'] } as const

const predictionModes = { quick: 0, full: 1 } as const

function parse(grammar: keyof typeof grammars, sql: string, mode: keyof typeof predictionModes): string[] {
  // The package's index loads four grammars, which takes seconds.
  const require = createRequire(createRequire(import.meta.url).resolve('antlr4ts-sql'))
  const make = (module: string, name: string, ...inputs: unknown[]): InstanceType<Classes[string]> => {
    const Made = (require(module) as Classes)[name]
    if (!Made) throw new Error(`${module} has no ${name}.`)
    return new Made(...inputs)
  }
  const [prefix, start] = grammars[grammar]
  const errors: string[] = []
  const recognizer = (kind: string, input: unknown): InstanceType<Classes[string]> => {
    const made = make(`./src/grammar-output/${grammar}/${prefix}${kind}`, prefix + kind, input)
    made.removeErrorListeners()
    made.addErrorListener({
      syntaxError: (_from, _token, line, column, message) => errors.push(`${line}:${column} ${message.slice(0, 120)}`),
    })
    return made
  }
  const characters = make(
    './src/models/CaseChangingStream',
    'CaseChangingStream',
    make('antlr4ts', 'ANTLRInputStream', sql),
    true,
  )
  const parser = recognizer('Parser', make('antlr4ts', 'CommonTokenStream', recognizer('Lexer', characters)))
  parser.interpreter.setPredictionMode(predictionModes[mode])
  parser[start]?.()
  return errors
}

/** What the ANTLR project's grammar for T-SQL or Oracle finds wrong with a script. It checks syntax only. */
export function antlrErrors(grammar: keyof typeof grammars, sql: string): string[] {
  // The quick mode accepts nothing that the full one refuses, but refuses a little more.
  return parse(grammar, sql, 'quick').length === 0 ? [] : parse(grammar, sql, 'full')
}
