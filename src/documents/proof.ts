import { dirname, join } from 'node:path';
import { BadInput } from '../errors.ts';
import { asPreamble } from '../latex/preamble.ts';
import { keysOf, type Reference, referencesIn } from '../latex/references.ts';
import { oneLine } from '../text/format.ts';
import { contains, excerpt, placeAt, type Span, Splice, type Traced, traced } from '../text/traced.ts';
import { type Citation, citationsOf, markdownKeys } from './bibliography.ts';
import { type Manuscript, proofsOf } from './manuscript.ts';
import { type ReadOptions, readAsIs, refusePdf } from './read.ts';
import { quotedPart, type Statement } from './statement.ts';

/** Far above any proof that a referee could read in one call. */
const MAX_PROOF_CHARACTERS = 3_000_000;
/** MyST's roles, a link within the page, and Obsidian's link to a block. */
export const MARKDOWN_REFERENCE = /\{(?:prf:)?(?:num)?ref\}`(?:[^`<\n]*<)?([^`>\n]+)>?`|\]\(#([\w:.-]+)\)|#\^([\w-]+)/g;

/** `placeAt(proof, offset)` gives the file, as a path that the user can open, and the line. */
interface OwnProof extends Traced {
  citations: Citation[];
}

function withPaths({ text, map }: Traced, { path }: Manuscript): Traced {
  return { text, map: map.map((run) => ({ ...run, file: run.file && join(dirname(path), run.file) })) };
}

/** The labels that a proof refers to and does not have. One that is nowhere is refused, before anything is paid. */
function outsideLabels(proof: Manuscript, all: (Reference & Span)[], paper: Manuscript | undefined): string[] {
  const { text } = proof.body;
  const references = all.filter(({ kind }) => kind === 'ref');
  const isOutside = (key: string): boolean => !proof.labels.has(key);
  // A label can also be made by a macro or an option, as in `label=key`. It then occurs outside the references.
  const rest = references.map(({ start }, index) => text.slice(references[index - 1]?.end ?? 0, start)).join('\n');
  const unreferring = rest + text.slice(references.at(-1)?.end ?? 0);
  for (const { keys, start } of references) {
    const lost = keys.find(
      (key) =>
        isOutside(key) &&
        !paper?.labels.has(key) &&
        ![`{${key}}`, `=${key}`].some((each) => unreferring.includes(each)),
    );
    const place = lost && paper && placeAt(withPaths(proof.body, proof), start);
    if (place) {
      throw new BadInput(
        `${place.file}:${place.line} refers to ${oneLine(lost, 100)}, a label that neither the proof nor ${paper.path} has; state in the proof what it names, with that label.`,
      );
    }
  }
  const linked = Array.from(text.matchAll(MARKDOWN_REFERENCE), (found) => found.slice(1).join(''));
  return [...references.flatMap(({ keys }) => keys), ...linked, ...markdownKeys(text)].filter(isOutside);
}

/** What the labels name in the statement's document, each as an assumption. Definitions are in the context already. */
function assumed(labels: string[], { manuscript, span }: Statement): Traced {
  const proofs = proofsOf(manuscript);
  const text = new Splice();
  const seen = new Set<number>();
  for (const label of new Set(labels)) {
    const named = manuscript.labels.get(label);
    if (!named || contains(span, named)) continue;
    const part = manuscript.parts.findLast((each) => each.form !== 'heading' && contains(each, named));
    if (!part || part.kind === 'setting' || contains(part, span)) continue;
    const isStep = part.kind === 'proof';
    const { start } = isStep ? named : part;
    if (seen.has(start)) continue;
    seen.add(start);
    const name = isStep ? 'A step' : part.name.split(' (')[0];
    const why = isStep || proofs.get(part)?.length ? 'its proof there is not under review' : 'it has no proof there';
    text.add(`\n\n[SOURCE-BLOCKED: ${name} ${label} of the statement's document] Assumed, since ${why}:\n`);
    text.add(withPaths(isStep ? excerpt(manuscript.body, named) : quotedPart(manuscript, part), manuscript));
  }
  return text.done();
}

/** The person's own proof, with the macros, lemmas and works that it refers to. */
export async function readProof(path: string, statement?: Statement, options: ReadOptions = {}): Promise<OwnProof> {
  refusePdf(path);
  const proof = await readAsIs(path, options);
  if (proof.body.text.length > MAX_PROOF_CHARACTERS) {
    throw new BadInput(
      `${path} is over the limit of ${MAX_PROOF_CHARACTERS} characters; verify its lemmas one by one.`,
    );
  }
  const paper = statement?.manuscript;
  const references = referencesIn(proof.body.text);
  const labels = outsideLabels(proof, references, paper);
  const lemmas = statement ? assumed(labels, statement) : traced('');
  const written = new Splice().add(withPaths(excerpt(proof.body), proof)).add(lemmas);

  const keys = keysOf([...references, ...referencesIn(lemmas.text)], 'cite');
  const cited = new Set(keys);
  const perhaps = proof.format === 'markdown' ? markdownKeys(proof.body.text) : [];
  const citations = (await citationsOf([...keys, ...perhaps], paper ? [proof, paper] : [proof])).filter(
    ({ key, entry }) => entry || cited.has(key),
  );
  const listed = new Set(keysOf(references, 'bibitem'));
  const entries = citations
    .filter(({ key }) => !listed.has(key))
    .map(({ key, entry }) => `[${key}] ${entry || '(no entry was found)'}`);
  if (entries.length > 0) written.add(`\n\nWorks cited:\n${entries.join('\n')}`);

  // The proof's macros go with the proof, so that they can never change what the statement means.
  const own = proof.preamble(written.text, 0).macros;
  const inherited = statement?.manuscript
    .preamble([written.text, ...own.map(({ body }) => body)].join('\n'), statement.span.end - 1)
    .macros.filter((macro) => !own.some(({ name }) => name === macro.name));
  const macros = asPreamble([...(inherited ?? []), ...own]);
  const isKnown = macros === statement?.origin.macros || written.text.includes(macros);
  return {
    ...new Splice()
      .add(isKnown ? '' : `${macros}\n\n`)
      .add(written.done())
      .done(),
    citations,
  };
}
