import { mysqlAdapter } from '@dvt/adapter-kit'

export default mysqlAdapter('mysql5', () => import('mysql2'))
