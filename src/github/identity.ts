import { type GitHub, isDenied, statusOfError } from './client.ts';

/** GraphQL refuses with a 200 that lists errors. */
const isRefusal = (error: unknown) =>
  isDenied(error) || statusOfError(error) === 404 || (error as Error).name === 'GraphqlResponseError';

/** The account that the token posts as. A marker proves nothing by itself, since anyone can write one. */
export async function ownLogin({ api }: GitHub): Promise<string> {
  try {
    return (await api.rest.users.getAuthenticated()).data.login;
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  // The workflow's token and an App's are refused there, and only GraphQL names their bot.
  try {
    const { viewer } = await api.graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    return viewer.login.replace(/(\[bot\])?$/, '[bot]');
  } catch (error) {
    if (isRefusal(error)) return 'github-actions[bot]';
    throw error;
  }
}
