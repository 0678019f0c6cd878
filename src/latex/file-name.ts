export const isLatexName = (path: string): boolean => /\.(tex|ltx|latex)$/i.test(path);
