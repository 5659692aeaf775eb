/** What sets one server of the MySQL family apart from the others. */
export interface MysqlFlavor {
  readonly name: 'mysql' | 'mariadb' | 'mysql5'
  /** The utf8mb4 collation that comes closest to comparing bytes. */
  readonly binaryCollation: string
  /** Whether even that collation takes `'a'` and `'a '` for the same text. */
  readonly padsSpaces: boolean
}

export const mysqlFlavors = {
  mysql: { name: 'mysql', binaryCollation: 'utf8mb4_0900_bin', padsSpaces: false },
  mariadb: { name: 'mariadb', binaryCollation: 'utf8mb4_nopad_bin', padsSpaces: false },
  mysql5: { name: 'mysql5', binaryCollation: 'utf8mb4_bin', padsSpaces: true },
} as const satisfies Record<MysqlFlavor['name'], MysqlFlavor>
