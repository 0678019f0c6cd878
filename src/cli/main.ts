// People run `status --json` from their tmux status line, so it loads nothing that it does not need.
const [name, dir, flag, ...rest] = process.argv.slice(2);

if (name === 'status' && dir && !dir.startsWith('-') && flag === '--json' && rest.length === 0) {
  const { printStatus, reportingErrors } = await import('./quick-status.ts');
  await reportingErrors(() => printStatus(dir, true));
} else {
  await (await import('./program.ts')).runProgram(process.argv);
}
