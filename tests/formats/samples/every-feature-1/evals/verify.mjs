export default ({ state }) => ({ pass: state.refunds === 0, score: 1, note: 'Nothing was refunded.' });
