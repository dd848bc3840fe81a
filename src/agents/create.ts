import type { AgentDefinition } from '../suite/schema/agents.ts';
import type { Agent, AgentContext } from './agent.ts';

/** Each type is loaded only when a suite uses it. Throws `RunStopped` for a missing key or CLI. */
export async function createAgent(definition: AgentDefinition, context: AgentContext): Promise<Agent> {
  switch (definition.type) {
    case 'anthropic':
      return (await import('./anthropic/agent.ts')).anthropicAgent(definition, context);
    case 'module':
      return (await import('./module.ts')).moduleAgent(definition, context);
    case 'command':
      return (await import('./command.ts')).commandAgent(definition, context);
    case 'claude-code':
      return (await import('./claude-code/agent.ts')).claudeCodeAgent(definition, context);
    case 'opencode':
      return (await import('./opencode/agent.ts')).opencodeAgent(definition, context);
  }
}
