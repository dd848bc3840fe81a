/**
 * V8 lets the heap grow to four times what is live before it collects, which in a long run is most of the memory used.
 * The flag waits until start-up is over, since setting one discards Node's cache of its own compiled modules.
 */
export function keepHeapSmall(): void {
  setTimeout(async () => (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30'), 500).unref();
}
