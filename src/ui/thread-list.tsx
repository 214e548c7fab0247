'use client'
import { holdFocus, part, styled, type PartProps } from '../dom/part.js'
import type { ThreadSummary } from '../thread/saved.js'
import { Icon } from './icon.js'
import { ThreadListItem, type ThreadActions } from './thread-list-item.js'
import { threadListLabels, type ThreadListLabels } from './thread-list-labels.js'

export interface ThreadListProps extends ThreadActions, Omit<PartProps, 'onSelect'> {
  threads: readonly ThreadSummary[]
  activeId?: string | undefined
  /** Shows a button that starts a new thread. */
  onCreate?: (() => void) | undefined
  loading?: boolean | undefined
  error?: Error | null | undefined
  /** Shows a button beside `error`. */
  refetch?: (() => void) | undefined
  hasMore?: boolean | undefined
  loadMore?: (() => void) | undefined
  labels?: Partial<ThreadListLabels> | undefined
}

/**
 * A list of threads to switch between. Under a `ThreadCacheProvider` it marks those that are running or waiting.
 *
 * @example
 * <ThreadList {...useThreadList()} activeId={threadId} onSelect={setThreadId} />
 */
export const ThreadList = /* @__PURE__ */ part<ThreadListProps, HTMLElement>(function ThreadList(
  { threads, activeId, loading, error, refetch, hasMore, loadMore, labels: ownLabels, ...others },
  ref,
) {
  const { onSelect, onCreate, onRename, onRemove, ...props } = others
  const labels = { ...threadListLabels, ...ownLabels }
  return (
    <nav aria-label={labels.threads} tabIndex={-1} {...styled('rw-threads', props)} ref={ref}>
      {onCreate && (
        <button type="button" className="rw-button" onClick={() => onCreate()}>
          <Icon name="plus" />
          {labels.newThread}
        </button>
      )}
      {error && (
        <div className="rw-threads-error">
          <p className="rw-problem" role="alert">
            {labels.error(error)}
          </p>
          {refetch && (
            <button
              type="button"
              className="rw-button"
              onClick={({ currentTarget }) => {
                holdFocus(currentTarget)
                refetch()
              }}
            >
              {labels.retry}
            </button>
          )}
        </div>
      )}
      <div className="rw-threads-scroll">
        {threads.length > 0 ? (
          <ul>
            {threads.map((thread) => (
              <ThreadListItem
                key={thread.id}
                active={thread.id === activeId}
                {...{ thread, labels, onSelect, onRename, onRemove }}
              />
            ))}
          </ul>
        ) : (
          !error && <p className="rw-hint">{loading ? labels.loading : labels.empty}</p>
        )}
        {hasMore && loadMore && (
          <button
            type="button"
            className="rw-button"
            aria-disabled={loading || undefined}
            onClick={({ currentTarget }) => {
              if (loading) return
              // The last page takes this button away.
              holdFocus(currentTarget)
              loadMore()
            }}
          >
            {loading ? labels.loading : labels.loadMore}
          </button>
        )}
      </div>
    </nav>
  )
})
