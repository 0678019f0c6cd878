export interface Tag {
  name: string;
  closes: boolean;
  selfClosing: boolean;
  attributes: Record<string, string>;
  start: number;
  end: number;
  /** The index of the tag that closes this one, counting those nested in it. */
  partner?: number;
}

/** Attributes that models sometimes write as fields. */
export const MISPLACED = ['outcome', 'status', 'class', 'about', 'uses'];

/** The fields of a step. Any other `<` is mathematics. */
export const FIELDS = [
  'statement',
  'argument',
  'quote',
  'source',
  'title',
  'note',
  'milestone',
  'target',
  'loses',
  'evades',
  'limit',
  'code',
  ...MISPLACED,
];

const NAMES = ['step', 'tool', 'think', 'thinking', ...FIELDS].join('|');

// Every repetition is bounded and none can cross a `<`, so the scan stays linear on any input.
const TAG = new RegExp(`<(/?)(${NAMES})(?=[\\s>/])((?:=\\s?"[^"<>]{0,300}>[^"<]{0,300}"|[^<>]){0,1000})>`, 'gi');
const ATTRIBUTE = /([\w-]{1,40})\s*=\s*(?:"([^"]*)"|'([^']*)'|[“”]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’]|([^\s"'/]+))/g;

function attributesIn(text: string): Record<string, string> {
  const pairs: [string, string][] = [];
  for (let found = ATTRIBUTE.exec(text); found; found = ATTRIBUTE.exec(text)) {
    const value = found[2] ?? found[3] ?? found[4] ?? found[5] ?? found[6] ?? '';
    pairs.push([(found[1] ?? '').toLowerCase(), value.trim()]);
  }
  return Object.fromEntries(pairs);
}

export function tagsIn(text: string): Tag[] {
  const tags: Tag[] = [];
  const unclosed = new Map<string, Tag[]>();
  for (const match of text.matchAll(TAG)) {
    const [whole, slash, spelled = '', inside = ''] = match;
    const name = spelled.toLowerCase();
    const attributes = inside ? attributesIn(inside) : {};
    // "x <limit and y> 0" is mathematics: a tag holds attributes or nothing.
    if (inside && /\w/.test(inside) && Object.keys(attributes).length === 0) continue;
    const tag = {
      name,
      closes: slash === '/',
      selfClosing: inside.endsWith('/'),
      attributes,
      start: match.index,
      end: match.index + whole.length,
    };
    const opened = unclosed.get(name) ?? [];
    unclosed.set(name, opened);
    const opener = tag.closes ? opened.pop() : undefined;
    if (opener) opener.partner = tags.length;
    if (!tag.closes && !tag.selfClosing) opened.push(tag);
    tags.push(tag);
  }
  return tags;
}
