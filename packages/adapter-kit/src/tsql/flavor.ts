/** Fabric's warehouse speaks SQL Server's protocol and most of its language, over Parquet files. */
export type TsqlFlavor = 'sqlserver' | 'fabric'
