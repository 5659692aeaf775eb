/** Where Node would find `name` from the package at `from`, as a key of the lock file's `packages`. */
function locate(packages, from, name) {
  for (const parts = from.split('/'); ; parts.pop()) {
    const path = [...parts, 'node_modules', name].join('/')
    if (packages[path]) return path
    if (parts.length === 0) return undefined
  }
}

/**
 * The lock file's version of everything under a workspace's `drivers`, so that users get what was tested.
 * A package that is there in two versions, or under an alias, is left to its range.
 */
export function lockedVersions({ packages }, workspace, drivers) {
  const paths = new Set(drivers.map((name) => locate(packages, workspace, name)))
  const versions = new Map()
  for (const path of paths) {
    if (path === undefined) continue
    const { name: aliased, version, dependencies, optionalDependencies } = packages[path]
    const name = path.split('node_modules/').at(-1)
    versions.set(name, aliased || versions.has(name) ? undefined : version)
    for (const next of Object.keys({ ...dependencies, ...optionalDependencies })) paths.add(locate(packages, path, next))
  }
  return Object.fromEntries([...versions].filter(([, version]) => version !== undefined))
}
