export const MAX_PROJECT_CHARACTERS = 16_000_000;
export const MAX_FILES = 2000;
/** Lines in one Markdown paragraph or gap. Past about a million, the lexer's patterns overflow the stack. */
export const MAX_BLOCK_LINES = 50_000;
export const MAX_CANDIDATES = 5000;
/** An unmarked file up to this length is one statement. */
export const SHORT_DOCUMENT = 6000;
/** Up to this length, all that comes before a statement is its setting. Past it, parts are picked. */
export const WHOLE_SETTING = 16_000;
