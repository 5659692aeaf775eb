import { oracleAdapter } from './adapter.ts'
import { loadDriver } from './driver.ts'

export default oracleAdapter(loadDriver)
