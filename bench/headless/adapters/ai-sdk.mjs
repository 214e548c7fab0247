import { Chat } from '@ai-sdk/react'
import { DefaultChatTransport } from 'ai'
import { aiSdk } from '../../formats.mjs'

export const events = aiSdk.events

// Chat is the store behind useChat, and needs no React tree.
export function create({ workload, url, fetch, notify }) {
  const chat = new Chat({
    transport: new DefaultChatTransport({ api: url, fetch }),
    messages: aiSdk.history(workload.messages),
    onError: console.error,
  })
  chat['~registerMessagesCallback'](notify)
  return { run: () => chat.sendMessage({ text: 'go' }), result: () => aiSdk.read(chat.messages) }
}
