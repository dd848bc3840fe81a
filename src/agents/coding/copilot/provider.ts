// Without GitHub's login, Copilot CLI asks a provider's API itself. The model's name says which.

export const defaultModel = 'claude-sonnet-4.6';

export const findProvider = (model: string) =>
  /claude/.test(model) ? 'anthropic' : /^gemini/.test(model) ? 'gemini' : 'openai';

/** `baseUrl` stands for the provider's usual one. */
export function toProviderVariables(model: string, baseUrl: string): Record<string, string> {
  const provider = findProvider(model);
  return {
    COPILOT_MODEL: model,
    COPILOT_PROVIDER_TYPE: provider === 'anthropic' ? provider : 'openai',
    COPILOT_PROVIDER_BASE_URL: provider === 'gemini' ? `${baseUrl}/v1beta/openai` : baseUrl,
    // Copilot has a dot in a version where Anthropic has a dash.
    COPILOT_PROVIDER_WIRE_MODEL: model.startsWith('claude-') ? model.replaceAll('.', '-') : model,
    ...(/^gpt-([5-9]|\d\d)/.test(model) && { COPILOT_PROVIDER_WIRE_API: 'responses' }),
  };
}
