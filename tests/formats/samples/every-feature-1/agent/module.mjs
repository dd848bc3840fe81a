export default () => ({ answer: 'Orders A-7 and A-9 total 1,280.50.', output: { total: 1280.5, ids: ['A-7', 'A-9'] } });
