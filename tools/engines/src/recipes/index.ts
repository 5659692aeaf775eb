import type { Recipe } from '../recipe.ts'
import { mysql } from './mysql.ts'
import { postgres } from './postgres.ts'

const named = {
  mysql,
  postgres,
}

export type ServerName = keyof typeof named

export const recipes: Readonly<Record<ServerName, Recipe>> = named

export const serverNames = Object.keys(named) as readonly ServerName[]
