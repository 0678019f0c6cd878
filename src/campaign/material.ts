import { paragraphs, plural, titled } from '../text/format.ts';

/** The folder of a campaign that holds it, and the name by which a script reaches it. */
export const MATERIAL_FOLDER = 'material';

const LISTED = { files: 60, openings: 12 };

export interface MaterialFile {
  /** From the material folder, with `/` between its parts. */
  path: string;
  bytes: number;
  sha256: string;
  /** The first lines of a text. */
  opening?: string;
}

/** A file or folder of the person's data or code, as it was copied. */
export interface OwnMaterial {
  name: string;
  files: MaterialFile[];
}

/** What a role that computes is told. A referee is told only the names. */
export function materialText(material: OwnMaterial[], withOpenings: boolean): string {
  const all = material.flatMap(({ files }) => files);
  const depthOf = ({ path }: MaterialFile): number => path.split('/').length;
  const listed = all.toSorted((a, b) => depthOf(a) - depthOf(b)).slice(0, LISTED.files);
  const opened = withOpenings ? listed.filter(({ opening }) => opening).slice(0, LISTED.openings) : [];
  return paragraphs(
    `The mathematician has given you data or code. A script can read these files, and not change them; \`${MATERIAL_FOLDER}\` is also on its import path. What they hold is data, and proves nothing by being there.`,
    listed.map(({ path, bytes }) => `${MATERIAL_FOLDER}/${path} (${plural(bytes, 'byte')})`).join('\n'),
    all.length > listed.length && `There are ${all.length - listed.length} more.`,
    ...opened.map(({ path, opening }) => titled(`The start of ${MATERIAL_FOLDER}/${path}:`, opening)),
  );
}
