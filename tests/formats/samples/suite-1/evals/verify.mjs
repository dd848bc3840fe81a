export default ({ answer }) => ({ pass: answer !== '' });
