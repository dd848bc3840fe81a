// This is preloaded into every measured Node process. passbar kills its module host, so the exit event is not enough.
const { writeFileSync } = require('node:fs');

const record = () =>
  writeFileSync(`${process.env.USAGE_FOLDER}/${process.pid}`, JSON.stringify(process.resourceUsage()));
setInterval(record, 250).unref();
process.on('exit', record);
