export type { Highlight } from '../markdown/context.js'
export type { MarkdownProps } from '../markdown/markdown.js'
export { MediaGate, type MediaGateProps } from '../markdown/media-gate.js'
export { Markdown } from '../markdown/streaming-markdown.js'
export { ActionButton, type ActionButtonProps } from './action-button.js'
export { BranchPicker, CopyAction, EditAction, MessageActions, RegenerateAction } from './actions.js'
export { Approval } from './approval.js'
export { AssistantMessage } from './assistant-message.js'
export { Attachments } from './attachments.js'
export { Chat, type ChatProps } from './chat.js'
export { Composer, Queue, type ComposerProps } from './composer.js'
export { ChatProvider, type ChatConfig, type Feedback, type Suggestion } from './config.js'
export type { Labels } from './labels.js'
export { Interrupts, Message, MessageList, type MessageListProps } from './message-list.js'
export { EmptyState, ErrorNotice } from './notices.js'
export { Reasoning, Steps, SubagentCard } from './progress.js'
export {
  renderTool,
  type ActivityProps,
  type ChatComponents,
  type ErrorProps,
  type InterruptProps,
  type PartialArgs,
  type StepsProps,
  type SubagentProps,
  type TextProps,
  type ToolCallProps,
  type ToolProps,
  type ToolRenderer,
  type TurnProps,
} from './renderers.js'
export type { Renderer } from './slot.js'
export { Surfaces } from './surfaces.js'
export { ToolCallCard } from './tool-call.js'
export { TurnParts, type TurnPartsProps } from './turn-parts.js'
export { MessageEditor, UserMessage } from './user-message.js'
export { ThreadList, type ThreadListProps } from './thread-list.js'
export type { ThreadListLabels } from './thread-list-labels.js'
