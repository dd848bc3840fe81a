const input_schema = { type: 'object' };
export default () => ({
  tools: [
    { name: 'find', input_schema, run: () => 'A-7' },
    { name: 'refund', input_schema, run: () => { throw new Error('The order is closed.'); } },
  ],
  state: { refunds: 0 },
});
