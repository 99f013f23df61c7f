// Preloaded into a server. Its Date.now() is then whatever the test last wrote to the file; 0 means the real time.
import { openSync, readSync } from 'node:fs';

const file = openSync(String(process.env.KEEPSAKE_TEST_CLOCK), 'r');
const time = new Float64Array(1);
const realNow = Date.now;

Date.now = () => {
  readSync(file, time, 0, time.byteLength, 0);
  return time[0] || realNow();
};
