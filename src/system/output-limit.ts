/** passbar takes no more than this from a program, a server or a model at once. */
export const outputLimit = 32 * 2 ** 20;
