import { useSyncExternalStore } from 'react'
import { createId } from 'runwire'
import { useRemoveThread, useRenameThread, useThreadList } from 'runwire/query'
import { ThreadList } from 'runwire/ui'

// The open thread's id is in the address, so that a reload, a link and the Back button all find it.

const readId = () => location.hash.slice(1)

function onIdChange(listener: () => void) {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

// A new id is a new thread. It is stored, and listed, with its first change.
if (!readId()) history.replaceState(null, '', `#${createId()}`)

export const useThreadId = () => useSyncExternalStore(onIdChange, readId)

export function Threads({ onOpen }: { onOpen: () => void }) {
  const threadId = useThreadId()
  const list = useThreadList()
  const rename = useRenameThread()
  const remove = useRemoveThread()

  function open(id: string) {
    location.hash = id
    onOpen()
  }

  return (
    <ThreadList
      {...list}
      error={list.error ?? rename.error ?? remove.error}
      activeId={threadId}
      onSelect={open}
      onCreate={() => open(createId())}
      onRename={rename.mutate}
      onRemove={(id) => {
        void remove.mutate(id)
        if (id === threadId) location.replace(`#${createId()}`)
      }}
    />
  )
}
