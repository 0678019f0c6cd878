export interface Option {
  id: string;
  label: string;
  detail?: string;
}

/** The id of the chosen option, or undefined when the person backs out. */
export async function chooseOnScreen(title: string, _options: Option[]): Promise<string | undefined> {
  throw new Error(`The screen cannot offer "${title}" yet.`);
}

/** What the person typed, or undefined when they back out. */
export async function askOnScreen(question: string): Promise<string | undefined> {
  throw new Error(`The screen cannot ask "${question}" yet.`);
}
