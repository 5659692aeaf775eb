import type { Profile } from './profile.ts'

export type Headers = Readonly<Record<string, string>>

const encoded = (pairs: Iterable<readonly [string, string]>): string[] =>
  Array.from(pairs, ([name, value]) => `${name}=${encodeURIComponent(value)}`)

const role = (name: string): string => (/^(?:ALL|NONE|ROLE\{.*\})$/.test(name) ? name : `ROLE{${name}}`)

/**
 * Trino keeps no session: the client sends it with each request. The driver would forget every property at the first SET SESSION,
 * and does not encode their values.
 */
export class SessionHeaders {
  readonly #profile: Profile
  readonly #properties: Map<string, string>
  readonly #roles: Map<string, string>

  constructor(profile: Profile) {
    this.#profile = profile
    this.#properties = new Map(Object.entries(profile.session_properties))
    this.#roles = new Map(Object.entries(profile.roles).map(([catalog, name]) => [catalog, role(name)]))
  }

  /** `properties` hold for this statement alone. */
  request(properties: Headers): Headers {
    const { timezone, client_tags, impersonation_user, user, jwt_token, method, http_headers } = this.#profile
    return {
      'Content-Type': 'text/plain; charset=utf-8',
      // Without it, times come in milliseconds.
      'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
      'X-Trino-Time-Zone': timezone,
      'X-Trino-Language': 'en-US',
      'X-Trino-User': impersonation_user ?? user ?? '',
      'X-Trino-Client-Tags': client_tags.join(','),
      'X-Trino-Session': encoded(new Map([...this.#properties, ...Object.entries(properties)])).join(','),
      'X-Trino-Role': encoded(this.#roles).join(','),
      ...(method === 'jwt' && { Authorization: `Bearer ${jwt_token}` }),
      ...http_headers,
    }
  }

  /** Takes in what SET SESSION, RESET SESSION and SET ROLE did. */
  update(reply: Readonly<Record<string, string | undefined>>): void {
    const items = (header: string): string[] => reply[header]?.split(',').map((item) => item.trim()) ?? []
    for (const [header, held] of [
      ['x-trino-set-session', this.#properties],
      ['x-trino-set-role', this.#roles],
    ] as const) {
      for (const [name, value] of new URLSearchParams(items(header).join('&'))) held.set(name, value)
    }
    for (const name of items('x-trino-clear-session')) this.#properties.delete(name)
  }
}
