import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ownFile } from '../../paths.ts';
import { readText } from '../../system/files.ts';
import { bodyOf, escaped } from './markup.ts';
import type { Page, PageData } from './types.ts';

/** One offline file. Its policy lets nothing load or run but the script and style sheet written here. */
export function toHtml(page: Page, bundled: string = ownFile('page')): string {
  // A "<!--" followed by "<script" would make the browser read past the closing tag. Both occur only inside literals.
  const script = readText(join(bundled, 'main.js')).replace(/<(?=script)/gi, '\\x3c');
  const style = readText(join(bundled, 'style.css'));
  const data: PageData = {
    record: page.record,
    roles: Object.entries(page.roles ?? {}),
    macros: page.macros,
  };
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    'font-src data:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(page.title)}</title>
<style>${style}</style>
</head>
<body>
${bodyOf(page)}
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
