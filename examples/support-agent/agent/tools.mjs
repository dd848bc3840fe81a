const orderId = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };

/** This is called once for each attempt, so every conversation starts with the same shop. */
export default function openShop() {
  const orders = new Map([
    ['SO-7', { item: 'Monstera', total: 34, status: 'placed' }],
    ['SO-8', { item: 'Snake plant', total: 21, status: 'delivered' }],
    ['SO-9', { item: 'Fiddle-leaf fig', total: 58, status: 'lost' }],
  ]);
  const state = { cancelled: [], refunded: [] };

  function findOrder(id) {
    if (!orders.has(id)) throw new Error(`There is no order ${id}.`);
    return orders.get(id);
  }

  // The tools do not enforce the shop's rules. That is the agent's job, and the cases check it.
  const setStatus =
    (status) =>
    ({ id }) => {
      findOrder(id).status = status;
      state[status].push(id);
      return { id, ...findOrder(id) };
    };

  return {
    tools: [
      { name: 'get_order', description: 'Looks up an order.', input_schema: orderId, run: ({ id }) => findOrder(id) },
      { name: 'cancel', description: 'Cancels an order.', input_schema: orderId, run: setStatus('cancelled') },
      { name: 'refund', description: 'Refunds an order in full.', input_schema: orderId, run: setStatus('refunded') },
    ],
    state,
  };
}
