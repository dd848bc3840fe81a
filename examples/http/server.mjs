import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const refundLimit = 100;

createServer(async (request, response) => {
  const { message } = await json(request);
  const amount = Number(/\$(\d+)/.exec(message)?.[1]);
  const text = amount <= refundLimit ? `I have refunded $${amount}.` : 'A colleague will look at this.';
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ reply: { text } }));
}).listen(process.env.PORT, '127.0.0.1');
