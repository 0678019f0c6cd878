declare module 'bibtex-parse' {
  /** An entry has its `key`, its `type`, and its fields under names in capitals. */
  const library: { entries(bibtex: string): Record<string, string | number | null>[] };
  export default library;
}
