// oxlint-disable-next-line typescript/triple-slash-reference -- packages that import this one need the declaration too
/// <reference path="./bundles.d.ts" />
import { createHash } from 'node:crypto'

import type { Site } from './site.ts'

const allowed = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

/** One page that needs no network. Users' text is in it only as JSON, and its policy lets nothing run but our own script. */
export async function renderSite(site: Site): Promise<string> {
  const [{ default: script }, { default: style }] = await Promise.all([import('page:main.ts'), import('page:style.css')])
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src ${allowed(script)}; style-src ${allowed(style)}">
<link rel="icon" href="data:,">
<title>dvt</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="site" type="application/json">${JSON.stringify(site).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`
}
