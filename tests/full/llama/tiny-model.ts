// This builds a one-layer language model with seeded random weights, so that a real server can run with no download.
// It writes random letters. It has one habit, which a test can use: a prompt in capitals gets an answer in capitals.

const [width, hiddenWidth, alignment] = [32, 64, 32];

const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
const printable = ['▁', ...Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index))];
const tokens = ['<unk>', '<s>', '</s>', ...bytes, ...printable];
/** GGUF numbers the token types: 1 is normal, 2 unknown, 3 control and 6 a byte. */
const tokenTypes = [2, 3, 3, ...bytes.map(() => 6), ...printable.map(() => 1)];

const shapes = {
  token_embd: [width, tokens.length],
  output_norm: [width],
  output: [width, tokens.length],
  'blk.0.attn_norm': [width],
  'blk.0.attn_q': [width, width],
  'blk.0.attn_k': [width, width],
  'blk.0.attn_v': [width, width],
  'blk.0.attn_output': [width, width],
  'blk.0.ffn_norm': [width],
  'blk.0.ffn_gate': [width, hiddenWidth],
  'blk.0.ffn_up': [width, hiddenWidth],
  'blk.0.ffn_down': [hiddenWidth, width],
};

function createWeights() {
  let seed = 1;
  function random() {
    seed = (seed * 48271) % 2147483647;
    return (seed / 2147483647 - 0.5) / 10;
  }
  const fill = ([columns, rows]) => Float32Array.from({ length: columns * (rows ?? 1) }, rows ? random : () => 1);
  const weights = Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, fill(shape)]));

  // The first three dimensions have a meaning: a constant, whether this token is a capital, and the share of capitals
  // so far. Random attention is almost uniform, so it averages the second into the third.
  for (const name of ['attn_v', 'attn_output', 'ffn_down']) {
    weights[`blk.0.${name}`].fill(0, 0, 3 * shapes[`blk.0.${name}`][0]);
  }
  weights['blk.0.attn_v'][2 * width + 1] = 1;
  weights['blk.0.attn_output'][2 * width + 2] = 1;
  for (const [index, token] of tokens.entries()) {
    const isCapital = /^[A-Z]$/.test(token);
    weights.token_embd.set([2, isCapital ? 2 : 0, 0], index * width);
    let preference = [-6, 0, 0];
    if (isCapital) preference = [-1, 0, 1.8];
    if (/^[a-z]$/.test(token)) preference = [0, 0, -1];
    if (token === '</s>') preference = [0.05, 0, 0.8];
    weights.output.set(preference, index * width);
  }
  return weights;
}

const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

/** Each type has its number in GGUF and its encoder. The number of a list is 9. */
const types = { u32: [4, u32], i32: [5, u32], f32: [6, f32], text: [8, text] };

function encodeSetting([key, type, value]) {
  const [code, encode] = types[type];
  return Array.isArray(value)
    ? [text(key), u32(9), u32(code), u64(value.length), ...value.map(encode)]
    : [text(key), u32(code), encode(value)];
}

const settings = [
  ['general.architecture', 'text', 'llama'],
  ['llama.context_length', 'u32', 8192],
  ['llama.embedding_length', 'u32', width],
  ['llama.feed_forward_length', 'u32', hiddenWidth],
  ['llama.block_count', 'u32', 1],
  ['llama.attention.head_count', 'u32', 1],
  ['llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5],
  ['tokenizer.ggml.model', 'text', 'llama'],
  ['tokenizer.ggml.tokens', 'text', tokens],
  ['tokenizer.ggml.scores', 'f32', tokens.map(() => 0)],
  ['tokenizer.ggml.token_type', 'i32', tokenTypes],
];

/** Returns the bytes of a GGUF file of about 140 kB. */
export function buildTinyModel() {
  const weights = createWeights();
  const header = [Buffer.from('GGUF'), u32(3), u64(Object.keys(shapes).length), u64(settings.length)];
  header.push(...settings.flatMap(encodeSetting));
  let offset = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    header.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += weights[name].byteLength;
  }
  const start = Buffer.concat(header);
  const padded = Buffer.concat([start], Math.ceil(start.length / alignment) * alignment);
  return Buffer.concat([padded, ...Object.values(weights).map(({ buffer }) => Buffer.from(buffer))]);
}
