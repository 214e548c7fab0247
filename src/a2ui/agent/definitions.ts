import type { ToolDeclaration } from '../../protocol/types.js'

/** What a planning model calls to ask for a surface. */
export interface GenerateArguments {
  intent?: 'create' | 'update'
  target_surface_id?: string
  changes?: string
}

/** The tool by which a planning model asks for a surface. The names are those that AG-UI's middleware knows. */
export const generateA2uiDefinition = {
  name: 'generate_a2ui',
  description:
    'Shows the person an interactive interface, such as a form, a card or a list, or changes one that was shown before. The person sees the result, so do not repeat it in words.',
  parameters: {
    type: 'object',
    properties: {
      intent: {
        type: 'string',
        enum: ['create', 'update'],
        description: '"create" (the default) shows a new surface. "update" changes an earlier one in place.',
      },
      target_surface_id: {
        type: 'string',
        description: 'For "update": the surfaceId to change. The default is the latest surface.',
      },
      changes: {
        type: 'string',
        description: 'What to show or to change, in words, with any facts that are not in the conversation.',
      },
    },
  },
} satisfies ToolDeclaration

/** The tool by which a model writes a surface. */
export const renderA2uiDefinition = {
  name: 'render_a2ui',
  description: 'Draws an A2UI surface from a flat list of components and its data.',
  parameters: {
    type: 'object',
    properties: {
      surfaceId: { type: 'string', description: 'The id of the surface.' },
      components: {
        type: 'array',
        items: { type: 'object' },
        description: 'Each is {"id", "component", …props}. The top one has the id "root".',
      },
      data: { type: 'object', description: 'The values that bindings read and inputs write.' },
    },
    required: ['surfaceId', 'components'],
  },
} satisfies ToolDeclaration
