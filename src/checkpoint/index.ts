export { makeCheckpoint } from './make.ts';
export { restoreCheckpoint } from './restore.ts';
