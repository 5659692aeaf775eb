import { sparkDialect } from '@dvt/adapter-kit'
import type { Dialect } from '@dvt/adapter-sdk'

export const dialect: Dialect = sparkDialect()
