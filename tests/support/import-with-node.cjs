// Vitest takes over every `import()` in the files that it loads. It does not load this one.
module.exports = (url) => import(url);
