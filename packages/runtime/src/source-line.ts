const jinjaTag = /\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}/g

/** How many of the template line's own characters the rendered line holds, in order; 0 if any is missing. */
function likeness(template: string, rendered: string): number {
  const fragments = template.split(jinjaTag).map((fragment) => fragment.trim())
  if (fragments.length === 1) return fragments[0] === rendered.trim() ? rendered.length + 1 : 0
  let from = 0
  for (const fragment of fragments) {
    const at = rendered.indexOf(fragment, from)
    if (at < 0) return 0
    from = at + fragment.length
  }
  return fragments.join('').length
}

/**
 * The line of a template, from 0, that gave the character at `offset` of its rendered text. Undefined if none shows in that line,
 * as when a macro wrote all of it.
 */
export function templateLine(template: string, rendered: string, offset: number): number | undefined {
  const lines = rendered.split('\n')
  const index = rendered.slice(0, offset).split('\n').length - 1
  const line = lines[index] ?? ''
  const scores = template.split('\n').map((candidate) => likeness(candidate, line))
  const best = Math.max(...scores)
  if (best === 0 || line.trim() === '') return undefined
  const candidates = scores.flatMap((score, at) => (score === best ? [at] : []))
  // Counted from the end, because ephemeral models are put in front.
  const later = lines.slice(index + 1).filter((other) => other.trim() === line.trim()).length
  return candidates.at(-1 - later) ?? candidates[0]
}
