import type { ToolsFactory } from 'passbar';

const orders = [
  { id: 'SO-1001', customer: 'Acme', status: 'completed', item: 'steel brackets', total: 480 },
  { id: 'SO-1002', customer: 'Acme', status: 'completed', item: 'hex bolts', total: 800 },
  { id: 'SO-1003', customer: 'Acme', status: 'pending', item: 'door hinges', total: 215 },
  { id: 'SO-1004', customer: 'Globex', status: 'pending', item: 'copper pipe', total: 1320 },
  { id: 'SO-1005', customer: 'Globex', status: 'refunded', item: 'ball valves', total: 349.5 },
  { id: 'SO-1006', customer: 'Initech', status: 'completed', item: 'cable ties', total: 62 },
];

const tools: ToolsFactory = () => [
  {
    name: 'search_orders',
    description: 'Finds orders by customer, status or both, and returns only their ids.',
    input_schema: {
      type: 'object',
      properties: { customer: { type: 'string' }, status: { enum: ['pending', 'completed', 'refunded'] } },
      additionalProperties: false,
    },
    run({ customer, status }: { customer?: string; status?: string }) {
      if (!customer && !status) throw new Error('Give a customer or a status.');
      return orders
        .filter((order) => !customer || order.customer.toLowerCase() === customer.toLowerCase())
        .filter((order) => !status || order.status === status)
        .map((order) => order.id);
    },
  },
  {
    name: 'get_order',
    description: 'Returns one order: its customer, status, item and total in dollars.',
    input_schema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
    run({ id }: { id: string }) {
      const order = orders.find((order) => order.id === id);
      if (!order) throw new Error(`There is no order ${id}.`);
      return order;
    },
  },
];

export default tools;
