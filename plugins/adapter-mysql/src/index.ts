import { mysqlAdapter } from '@dvt/adapter-kit'

export default mysqlAdapter('mysql', () => import('mysql2'))
