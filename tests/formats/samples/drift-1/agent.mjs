export default ({ prompt }) => prompt.replace(process.env.FORGET ?? '', '');
