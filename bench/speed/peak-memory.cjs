// Preloaded into each measured program. Its child processes inherit it, and add their own lines.
process.on('exit', () =>
  require('node:fs').appendFileSync(process.env.PEAK_MEMORY_FILE, `${process.resourceUsage().maxRSS}\n`),
);
