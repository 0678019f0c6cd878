export interface AttachOptions {
  readonly: boolean;
}

/** Shows the campaign in `dir` until the person detaches. */
export async function attach(dir: string, _options: AttachOptions): Promise<void> {
  throw new Error(`The screen cannot show ${dir} yet.`);
}
