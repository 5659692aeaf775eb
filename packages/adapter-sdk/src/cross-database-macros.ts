/** dbt's cross-database macros, under dbt's names. Arguments are SQL text, in dbt's order; a missing one is undefined. */
export interface CrossDatabaseMacros {
  type_string(): string
  type_int(): string
  type_bigint(): string
  type_float(): string
  type_numeric(): string
  type_boolean(): string
  type_timestamp(): string
  current_timestamp(): string
  dateadd(datepart: string, interval: string, from: string): string
  datediff(first: string, second: string, datepart: string): string
  date_trunc(datepart: string, date: string): string
  last_day(date: string, datepart: string): string
  concat(fields: readonly string[]): string
  hash(field: string): string
  length(expression: string): string
  position(substring: string, string: string): string
  replace(field: string, oldChars: string, newChars: string): string
  right(string: string, length: string): string
  split_part(string: string, delimiter: string, partNumber: string): string
  escape_single_quotes(text: string): string
  cast(field: string, type: string): string
  safe_cast(field: string, type: string): string
  cast_bool_to_text(field: string): string
  any_value(expression: string): string
  bool_or(expression: string): string
  listagg(measure: string, delimiter: string, orderBy?: string, limit?: string): string
  array_construct(inputs: readonly string[], type: string): string
  array_append(array: string, element: string): string
  array_concat(first: string, second: string): string
  except(): string
  intersect(): string
}
