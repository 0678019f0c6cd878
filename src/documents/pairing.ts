import { referencesIn } from '../latex/references.ts';
import { contains } from '../text/traced.ts';
import { type Manuscript, type Part, proofsOf } from './manuscript.ts';

/** thm-restate's two ways to name the macro that states a theorem again. */
const RESTATABLE =
  /^\\begin\{restatable\*?\}\s*(?:\[.{0,300}?\])?\s*\{[^{}]*\}\s*\{([^{}]+)\}|^\\begin\{[^{}]*\}\s*\[[^\]]{0,300}restate\s*=\s*\{?([^\s,{}\]]+)/s;
const RESTATING = /\\(?:restate\{([^{}]+)\}|([A-Za-z]+)\*?)\s*$/;
const PROVES = /\\proves\s*\{([^{}]+)\}/;
const NEARBY = 400;

const firstWord = ({ name }: Part): string => /\p{L}+/u.exec(name)?.[0].toLowerCase() ?? '';

/** The statement that this one only repeats, as in `\begin{theorem*}[Restatement of \cref{main}]`. */
function originalOf(part: Part, byLabel: Map<string | undefined, Part>): Part | undefined {
  const title = /^[^(]*\((.*)\)$/s.exec(part.name)?.[1] ?? '';
  const [reference, ...others] = referencesIn(title);
  const original = byLabel.get(reference?.kind === 'ref' ? reference.keys[0] : title);
  if (!original || original === part || others.length > 0) return undefined;
  const rest = reference ? title.slice(0, reference.start) + title.slice(reference.end) : '';
  const isBare =
    firstWord(part).endsWith(firstWord(original)) &&
    ['', firstWord(original)].includes(rest.replace(/\W/g, '').toLowerCase());
  return isBare || /restat|repeat|again/i.test(rest) ? original : undefined;
}

/** For a proof titled "Proof of Theorem 2" or "of the main theorem": the kind that it names, with no label to go by. */
function kindNamedBy({ name }: Part): string | undefined {
  const kind = /\bof (?:the )?(?:main )?(theorem|proposition|lemma|corollary)\b/i.exec(name)?.[1];
  return referencesIn(name).length === 0 ? kind?.toLowerCase() : undefined;
}

/** Gives each such proof to the statement of its kind that lacks one, if only one does, or only one is called "main". */
function pairByKind(loose: Part[], proofs: Map<Part, Part[]>): void {
  let unproved = [...proofs].filter(([, own]) => own.length === 0);
  for (const proof of loose) {
    const alike = unproved.filter(
      ([{ name, start }]) => start < proof.start && name.toLowerCase().includes(kindNamedBy(proof) ?? ''),
    );
    const main = /main/i.test(proof.name) ? alike.filter(([{ name, label }]) => /main/i.test(name + label)) : [];
    const [only, ...others] = main.length > 0 ? main : alike;
    if (!only || others.length > 0) continue;
    only[1].push(proof);
    unproved = unproved.filter((one) => one !== only);
  }
}

/** The proofs of each statement, also where it is restated before them or they say what they prove. */
export function pairingOf(
  manuscript: Manuscript,
  statements: Part[],
): { proofs: Map<Part, Part[]>; restatements: Map<Part, Part> } {
  const { text } = manuscript.body;
  const byLabel = new Map<string | undefined, Part>(
    statements.flatMap((part) => (part.label ? [[part.label, part]] : [])),
  );
  const byMacro = new Map<string | undefined, Part>();
  const restatements = new Map<Part, Part>();
  for (const part of statements) {
    const macro = RESTATABLE.exec(text.slice(part.start, part.start + NEARBY))
      ?.slice(1)
      .join('');
    if (macro) byMacro.set(macro, part);
    const original = originalOf(part, byLabel);
    if (original && !restatements.has(original)) restatements.set(part, original);
  }
  const owners = new Map(
    [...proofsOf(manuscript, statements)].flatMap(([part, own]) => own.map((proof) => [proof, part])),
  );
  const proofs = new Map(statements.map((part) => [part, [] as Part[]]));
  const loose: Part[] = [];
  for (const proof of manuscript.parts.filter(({ kind }) => kind === 'proof')) {
    const proved =
      proof.form === 'block' && PROVES.exec(text.slice(proof.start, Math.min(proof.end, proof.start + NEARBY)));
    const restated = RESTATING.exec(text.slice(Math.max(0, proof.start - NEARBY), proof.start))
      ?.slice(1)
      .join('');
    const owner = (proved && byLabel.get(proved[1]?.trim())) || byMacro.get(restated) || owners.get(proof);
    const kind = kindNamedBy(proof);
    if (kind && !owner?.name.toLowerCase().includes(kind)) {
      loose.push(proof);
      continue;
    }
    const own = owner && proofs.get(restatements.get(owner) ?? owner);
    // A section called "Proof of …" gives way to the proof that is marked inside it.
    if (own?.at(-1)?.form === 'heading' && contains(own.at(-1) ?? proof, proof)) own.pop();
    if (!own?.some((outer) => contains(outer, proof))) own?.push(proof);
  }
  for (const copy of restatements.keys()) proofs.delete(copy);
  pairByKind(loose, proofs);
  return { proofs, restatements };
}
