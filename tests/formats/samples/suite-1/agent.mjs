export default ({ caseId, attempt }) => (caseId === 'review' && attempt === 4 ? '{"verdict": "PASS"}' : 'Hello. {"verdict": "FAIL"}');
