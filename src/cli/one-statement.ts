import { relative } from 'node:path';
import type { Command, Document } from '../campaign/commands/command.ts';
import { isQuestion } from '../campaign/contract/question.ts';
import { documentKey } from '../campaign/sources/documents.ts';
import { campaignOf } from '../campaign/state.ts';
import { readProof } from '../documents/proof.ts';
import type { Statement } from '../documents/statement.ts';
import { BadInput } from '../errors.ts';
import { documentAt, sendCommand } from '../orchestrator/client.ts';
import { createCampaign, type NewCampaign, replaceSettings } from '../orchestrator/create.ts';
import { isOwnProof, ownProof } from '../orchestrator/own-proof.ts';
import { requireKeys } from '../orchestrator/routes.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { PROOF_PLACES_META, verificationOf, verificationText } from '../reports/verification.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { hasTerminal } from '../text/terminal.ts';
import { belongingsIn, giveExisting, giveNew, tellOf } from './belongings.ts';
import { runHere } from './foreground.ts';
import { type InputOptions, pinnedIn, settingsFile } from './inputs.ts';
import { EXIT, print, progress } from './output.ts';
import { offeringRelay } from './relay-offer.ts';

/** Up to here a text file is a card as it stands; a longer one, or a PDF, is a paper to make cards from. */
const MAX_CARD_CHARACTERS = 20_000;

type Request = Omit<NewCampaign, 'settings'>;

/** Makes the campaign, or takes up the same one again, with new settings if they are named. */
async function createOrResume(
  request: Request,
  options: InputOptions & { answer?: string },
  proof?: string,
): Promise<string> {
  const { dir } = options;
  const exists = dir !== undefined && isCampaign(dir);
  const file = exists && !options.config ? undefined : await offeringRelay(settingsFile(options.config), options);
  if (file) requireKeys(parseSettings(file.text, file.path));
  const belongings = await belongingsIn(options, exists);
  if (!exists) {
    const prepare: Request['prepare'] = (writer) => {
      giveNew(writer, belongings);
      request.prepare?.(writer);
    };
    const made = createCampaign({ ...request, prepare, dir, settings: file ?? settingsFile(undefined) });
    await tellOf(made, belongings);
    return made;
  }
  await withStore(dir, ({ state }) => {
    const { mode, posed, context, rootId } = campaignOf(state);
    if (state.claims.get(rootId)?.supersedes)
      throw new BadInput(`${dir} holds another statement, since it was amended; go on with \`belay run ${dir}\`.`);
    if (
      mode !== request.mode ||
      posed !== request.posed ||
      context !== request.context ||
      (proof !== undefined && !isOwnProof(state, proof, options.answer?.trim()))
    ) {
      throw new BadInput(`${dir} holds another statement or proof; name a new folder with --dir.`);
    }
  });
  if (file) await replaceSettings(dir, file);
  await giveExisting(dir, belongings);
  return dir;
}

async function runAndReport(dir: string, options: InputOptions & { repair?: boolean }): Promise<void> {
  await runHere(dir);
  await withStore(dir, (store) => {
    // Without --repair the question is about the person's own text, whatever an earlier run made of it.
    const verification = verificationOf(store, !options.repair && campaignOf(store.state).mode === 'verify');
    print(options, verification, () => verificationText(store));
    if (verification.status === 'pending' && hasTerminal())
      progress(`To go on: belay attach ${options.dir ?? relative('.', dir)}`);
    process.exitCode =
      verification.status === 'frozen' ? EXIT.done : verification.status === 'pending' ? EXIT.waiting : EXIT.no;
  });
}

export async function prove(statementPath: string, options: InputOptions): Promise<void> {
  const { origin } = await pinnedIn(statementPath, options);
  await runAndReport(await createOrResume({ ...origin, mode: 'prove' }, options), options);
}

function sourceCommand(document: Document): Extract<Command, { type: 'add-source' }> {
  return {
    type: 'add-source',
    document,
    asCard: !/\.pdf$/i.test(document.name) && document.text.length <= MAX_CARD_CHARACTERS,
  };
}

type VerifyOptions = InputOptions & { source?: string[]; repair?: boolean; answer?: string };

/** Gives the folder of the campaign that will referee it. */
export async function handInProof(
  statement: Statement,
  statementPath: string,
  proofPath: string,
  options: VerifyOptions,
): Promise<string> {
  const { origin } = statement;
  const answer = options.answer?.trim() || undefined;
  if (answer && !isQuestion({ statement: origin.posed, kind: 'root' }))
    throw new BadInput(
      `${statementPath} asks no question; leave out --answer, or write the answer into the statement.`,
    );
  const { text: proof, map, citations } = await readProof(proofPath, statement, options);
  const sources = (await Promise.all((options.source ?? []).map((path) => documentAt(path, options)))).map(
    sourceCommand,
  );
  const repair = options.repair === true;
  const prepare: Request['prepare'] = (writer) => {
    const works = Object.fromEntries(citations.map(({ key, entry }) => [key, entry]));
    ownProof(proof, sources, { works, answer })(writer);
    writer.setMeta(PROOF_PLACES_META, JSON.stringify({ text: proof, map }));
  };
  const dir = await createOrResume({ ...origin, mode: 'verify', repair, prepare }, options, proof);

  const later = await withStore(dir, ({ state }): Command[] => [
    ...sources.filter(({ document }) => !state.done.get(documentKey(document))),
    ...(repair === campaignOf(state).repair ? [] : [{ type: 'set-repair', allowed: repair } as const]),
  ]);
  for (const command of later) await sendCommand(dir, command);
  return dir;
}

export async function verify(statementPath: string, proofPath: string, options: VerifyOptions): Promise<void> {
  const statement = await pinnedIn(statementPath, options);
  await runAndReport(await handInProof(statement, statementPath, proofPath, options), options);
}
