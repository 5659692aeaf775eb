import { DvtError } from '@dvt/adapter-sdk'

import type { Metadata, Protocol } from './actions.ts'

/** Old protocol versions switch these on unasked. Each binds a reader or writer only where the table uses it. */
function inUse({ configuration, schemaString }: Metadata): Record<string, boolean> {
  const settings = configuration ?? {}
  return {
    appendOnly: false,
    timestampNtz: false,
    vacuumProtocolCheck: false,
    columnMapping: (settings['delta.columnMapping.mode'] ?? 'none') !== 'none',
    invariants: schemaString.includes('"delta.invariants"'),
    checkConstraints: Object.keys(settings).some((name) => name.startsWith('delta.constraints.')),
    changeDataFeed: settings['delta.enableChangeDataFeed'] === 'true',
    generatedColumns: schemaString.includes('"delta.generationExpression"'),
    identityColumns: schemaString.includes('"delta.identity.'),
  }
}

export function unsupported(address: string, verb: 'read' | 'write', features: readonly string[]): DvtError {
  const message = `The Delta table ${address} uses ${features.join(', ')}, which dvt cannot ${verb}.`
  return new DvtError({
    code: 'DVT055',
    message,
    fix: `Drop the feature from the table, or ${verb} it through an engine that has it.`,
  })
}

export function requireFeatures(protocol: Protocol, metadata: Metadata, verb: 'read' | 'write', address: string): void {
  const used = inUse(metadata)
  const [version, latest, listed] =
    verb === 'read'
      ? [protocol.minReaderVersion, 3, protocol.readerFeatures]
      : [protocol.minWriterVersion, 7, protocol.writerFeatures]
  if (version > latest) throw unsupported(address, verb, [`protocol version ${version}`])
  const features = new Set([...(listed ?? []), ...(verb === 'read' ? ['columnMapping'] : Object.keys(used))])
  const lacking = [...features].filter((feature) => used[feature] ?? true)
  if (lacking.length > 0) throw unsupported(address, verb, lacking)
}

/** The protocol that a schema needs, if the table's own does not do. Wall-clock times are a feature. */
export function protocolFor(schemaString: string, held: Protocol | undefined): Protocol | undefined {
  if (!schemaString.includes('"timestamp_ntz"')) return held ? undefined : { minReaderVersion: 1, minWriterVersion: 2 }
  if (held?.readerFeatures?.includes('timestampNtz')) return undefined
  const writerFeatures = [...(held ? (held.writerFeatures ?? ['appendOnly', 'invariants']) : []), 'timestampNtz']
  return {
    minReaderVersion: 3,
    minWriterVersion: 7,
    readerFeatures: [...(held?.readerFeatures ?? []), 'timestampNtz'],
    writerFeatures,
  }
}
