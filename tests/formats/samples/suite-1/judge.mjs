export default () => JSON.stringify({ answers: [1, 2, 3].map(() => ({ reasoning: 'It does.', answer: 'yes' })) });
