import { mysqlAdapter } from '@dvt/adapter-kit'

export default mysqlAdapter('mariadb', () => import('mysql2'))
