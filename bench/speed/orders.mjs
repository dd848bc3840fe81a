// The tools of the conversation. passbar and the floor both use this module.
export default () => [
  {
    name: 'find_order',
    description: 'Looks up an order.',
    input_schema: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
    run: ({ id }) => ({ id, status: 'shipped' }),
  },
];
