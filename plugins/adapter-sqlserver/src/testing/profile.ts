export function standInProfile(port: number): Record<string, unknown> {
  return { server: '127.0.0.1', port, database: 'shop', schema: 'dbo', user: 'dvt', password: 'test-pw-4821', encrypt: false }
}
