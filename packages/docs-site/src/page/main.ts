import type { Site } from '../site.ts'
import { nodeDetails } from './details.ts'
import { html } from './elements.ts'
import { createGraph } from './graph.ts'
import { indexSite, linkTo } from './project.ts'
import { createSearch } from './search.ts'

const project = indexSite(JSON.parse(document.querySelector('#site')?.textContent ?? '') as Site)
const search = createSearch(project)
const graph = createGraph(project)
const details = html('aside', { class: 'details', 'aria-label': 'Details' })

/** The address holds the selection, so that a node can be linked to and Back works. */
function showSelection(): void {
  const node = project.site.nodes.find(({ id }) => linkTo(id) === location.hash)
  document.title = [node?.name, project.site.project].filter(Boolean).join(' · ')
  details.hidden = !node
  details.replaceChildren(html('div', {}, ...(node ? nodeDetails(project, node) : [])))
  details.scrollTop = 0
  search.select(node?.id)
  graph.select(node?.id)
}

document.body.append(search.element, graph.element, details)
addEventListener('hashchange', showSelection)
addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLInputElement) return
  if (event.key === 'Escape') location.hash = ''
  if (event.key !== '/') return
  event.preventDefault()
  search.focus()
})
showSelection()
