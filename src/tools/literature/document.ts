import { setImmediate } from 'node:timers/promises';
import { BadInput, messageOf } from '../../errors.ts';
import { MAX_TEXT_BYTES, readBytes, readText } from '../../system/files.ts';

export const MAX_PDF_BYTES = 50_000_000;
const MAX_PAGES = 2000;
/** A scan often carries a download stamp or a cover sheet as text, but little else. */
const MIN_CHARACTERS_A_PAGE = 10;

export interface SourceDocument {
  text: string;
  pages?: number;
}

/** The text of a PDF, each page under a line `[Page N]`. `name` is for messages. */
export async function pdfText(bytes: Uint8Array, name: string, signal?: AbortSignal): Promise<SourceDocument> {
  const { getDocumentProxy } = await import('unpdf');
  let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
  try {
    // PDF.js takes over the buffer that it is given, and at any other verbosity it warns on standard output.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const tooLong = `${name} is over the limit of ${MAX_PAGES} pages or ${MAX_TEXT_BYTES / 1e6} MB of text; give a part of it.`;
    if (pdf.numPages > MAX_PAGES) throw new BadInput(tooLong);
    const pages: string[] = [];
    let characters = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      await setImmediate(undefined, { signal });
      const { items } = await (await pdf.getPage(number)).getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      characters += text.trim().length;
      if (characters > MAX_TEXT_BYTES) throw new BadInput(tooLong);
      // A glyph with no Unicode meaning arrives as a control character. It is marked, since it may be a symbol.
      pages.push(`[Page ${number}]\n${text.trim().replace(/[^\P{Cc}\n]/gu, '\ufffd')}`);
    }
    if (characters < MIN_CHARACTERS_A_PAGE * pdf.numPages)
      throw new BadInput(`${name} has no text and looks scanned; run OCR on it, or type the passage into a text file.`);
    return { text: pages.join('\n\n'), pages: pdf.numPages };
  } catch (error) {
    if (error instanceof BadInput || signal?.aborted) throw error;
    if ((error as Error).name === 'PasswordException')
      throw new BadInput(`${name} is encrypted; save a copy without a password.`);
    throw new BadInput(`${name} is damaged or is not a PDF (${messageOf(error)}); get a fresh copy.`);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}

/** A paper that the user gave: a PDF, or any text file. */
export async function readDocument(path: string): Promise<SourceDocument> {
  if (/\.pdf$/i.test(path)) return pdfText(readBytes(path, MAX_PDF_BYTES), path);
  const text = readText(path);
  if (text.trim() === '') throw new BadInput(`${path} is empty; give a file that holds the source.`);
  return { text };
}
