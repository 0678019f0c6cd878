import { AUDIT_LIMITS, isProcessRule } from '../../record/audit.ts';
import type { Violation } from '../../record/types.ts';
import { plain } from '../../text/terminal.ts';
import type { Block, Page, Section } from './types.ts';

const LISTED_VIOLATIONS = 1000;

/** Any character but those of ASCII that stand for themselves. */
const SPECIAL = /[^\n !#-%'-;=?-~]/;

export function escaped(text: string): string {
  if (!SPECIAL.test(text)) return text;
  return plain(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** All but the pictures, readable as it stands; the script typesets whatever has the class `source`. */
export function bodyOf({ title, outcome, record, sections, violations }: Page): string {
  const addresses = new Set<string>();
  for (const { blocks } of sections) collectAddresses(blocks, addresses);
  const links = sections.map(({ heading }, index) => `<a href="#section-${index}">${escaped(heading)}</a>`);
  return `<header>
<p class="eyebrow">Belay run record · ${counted(record.steps.length, 'step')} · ${counted(record.messages.length, 'message')}</p>
<h1 class="source line">${escaped(title)}</h1>
${outcome ? `<p class="outcome source line">${escaped(outcome)}</p>` : ''}
<p class="note">${auditSummary(violations)}</p>
</header>
<nav>${links.join('')}<a href="#lanes">Lanes</a><a href="#support">Support</a><a href="#audit">Audit</a></nav>
<main>
<noscript><p class="note">The pictures and the typesetting need scripts. Open this file in a browser that runs them.</p></noscript>
${sections.map((section, index) => sectionOf(section, index, addresses)).join('\n')}
<section id="lanes"><h2>Lanes</h2>
<p class="note">What the agents did. Time runs across; R, the director of the run, briefs each agent, and the agent's steps appear when its return reaches R.</p>
</section>
<section id="support"><h2>Support</h2>
<p class="note">What a step rests on, and what rests on it, at the time of the cursor above. A step's status is its author's claim.</p>
</section>
<section id="audit"><h2>Audit</h2>
<p>${auditSummary(violations)}</p>
<p class="note">${AUDIT_LIMITS}</p>
${[...new Set(violations.map(({ rule }) => rule))].map((rule) => ruleOf(rule, violations)).join('\n')}
</section>
</main>`;
}

function sectionOf({ heading, note, blocks }: Section, index: number, addresses: Set<string>): string {
  return `<section id="section-${index}"><h2>${escaped(heading)}</h2>
${note ? `<p class="note source line">${escaped(note)}</p>` : ''}
${blocks.map((block) => blockOf(block, addresses)).join('\n')}
</section>`;
}

function collectAddresses(blocks: Block[], addresses: Set<string>): void {
  for (const { id, blocks: inner } of blocks) {
    if (id) addresses.add(id);
    if (inner) collectAddresses(inner, addresses);
  }
}

function linkTo(id: string, label: string, attributes = ''): string {
  return `<a href="#${encodeURIComponent(SPECIAL.test(id) ? plain(id) : id)}"${attributes}>${escaped(label)}</a>`;
}

function blockOf(block: Block, addresses: Set<string>): string {
  const { id, heading, text = '', beside, links = [], blocks = [], folded, isPlain } = block;
  const prose = (words: string): string => words && `<div class="prose source">${escaped(words)}</div>`;
  const anchors = links.filter(({ to }) => addresses.has(to)).map(({ to, label }) => linkTo(to, label));
  const body = [
    beside ? `<div class="annotated">${prose(text)}<aside>${prose(beside)}</aside></div>` : prose(text),
    anchors.length > 0 ? `<p class="links">${anchors.join(' ')}</p>` : '',
    ...blocks.map((inner) => blockOf(inner, addresses)),
  ].join('');
  const own = id ? linkTo(id, '#', ' class="address" aria-label="Link to this part"') : '';
  const title = `<span class="source line">${escaped(heading)}</span>${own}`;
  const address = id ? ` id="${escaped(id)}"` : '';
  if (isPlain) return `<div class="part"${address}><h3>${title}</h3>\n${body}</div>`;
  return `<details class="card"${address}${folded ? '' : ' open'}><summary>${title}</summary>\n${body}</details>`;
}

function auditSummary(violations: Violation[]): string {
  const process = violations.filter(({ rule }) => isProcessRule(rule)).length;
  const weak = violations.length - process;
  const first =
    process === 0
      ? 'The audit found no fault in the process.'
      : `<strong class="alarm">The audit found ${counted(process, 'fault')} in the process.</strong>`;
  if (weak === 0) return first;
  return `${first} <strong class="alarm">R's verdict rests on ${counted(weak, 'step')} left unproved, unchecked or contested.</strong>`;
}

function ruleOf(rule: string, violations: Violation[]): string {
  const own = violations.filter((violation) => violation.rule === rule);
  const items = own.slice(0, LISTED_VIOLATIONS).map(({ ids, message }) => {
    return `<li data-step="${escaped(ids[0] ?? '')}">${escaped(message)} </li>`;
  });
  const rest = own.length - items.length;
  return `<details class="card"${own.length <= 20 ? ' open' : ''}><summary><code>${escaped(rule)}</code> · ${counted(own.length, 'violation')}</summary>
<ul>${items.join('\n')}</ul>${rest > 0 ? `<p class="note">And ${rest} more, which <code>belay audit</code> lists.</p>` : ''}</details>`;
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
