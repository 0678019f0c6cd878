import type { FormatCallback } from 'html-to-text';
import { pdfText } from './document.ts';
import type { WebReply } from './transport.ts';

const MAX_HTML_BYTES = 10_000_000;

/** Flattening x<sup>2</sup> to x2 would change the mathematics. */
const script: FormatCallback = (element, walk, builder) => {
  builder.addInline(element.name === 'sup' ? '^{' : '_{');
  walk(element.children, builder);
  builder.addInline('}');
};

const math: FormatCallback = (element, walk, builder) => {
  const tex = element.attribs?.alttext;
  if (tex) builder.addInline(`$${tex}$`);
  else walk(element.children, builder);
};

async function htmlText(html: string, base: URL): Promise<string> {
  const { convert } = await import('html-to-text');
  const pathRewrite = (href: string): string => (URL.canParse(href, base.href) ? new URL(href, base).href : href);
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200, ellipsis: '[nested too deeply to show]' },
    formatters: { script, math },
    selectors: [
      ...['script', 'style', 'noscript', 'nav', 'svg'].map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
      ...['sup', 'sub'].map((selector) => ({ selector, format: 'script' })),
      ...['tr', 'td', 'th'].map((selector) => ({ selector, format: 'block' })),
      { selector: 'math', format: 'math' },
      { selector: 'a', options: { pathRewrite, hideLinkHrefIfSameAsText: true } },
      { selector: 'a[href^="#"]', format: 'inline' },
      { selector: 'img[src^="data:"]', format: 'skip' },
    ],
  });
}

/** The text of a fetched PDF, HTML page or text file. */
export async function pageText({ headers, body, url }: WebReply & { url: URL }, signal: AbortSignal): Promise<string> {
  const type = headers['content-type']?.toLowerCase() ?? 'text/plain';
  if ((headers['content-encoding'] ?? 'identity') !== 'identity') throw new Error('it came compressed');
  // Repositories often serve a PDF as application/octet-stream.
  if (type.includes('pdf') || body.toString('latin1', 0, 5) === '%PDF-')
    return (await pdfText(body, 'it', signal)).text;
  if (!/^text\/|xml|json|x-(la)?tex/.test(type) || body.includes(0)) throw new Error('it is not HTML, text or PDF');
  const text = new TextDecoder(/charset="?([\w-]+)/.exec(type)?.[1]).decode(body);
  if (!type.includes('html')) return text;
  if (body.length > MAX_HTML_BYTES) throw new Error(`it is over the limit of ${MAX_HTML_BYTES / 1e6} MB of HTML`);
  return htmlText(text, url);
}
