export { reportingErrors } from './output.ts';
export { printStatus } from './status.ts';
