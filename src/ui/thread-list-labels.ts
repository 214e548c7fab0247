export const threadListLabels = {
  threads: 'Conversations',
  newThread: 'New conversation',
  untitled: 'Untitled',
  empty: 'No conversations yet.',
  loading: 'Loading…',
  loadMore: 'Show more',
  retry: 'Try again',
  running: 'Replying',
  waiting: 'Waiting for you',
  failed: 'Failed',
  rename: (title: string) => `Rename ${title}`,
  titleInput: 'Title',
  remove: (title: string) => `Delete ${title}`,
  removeQuestion: (title: string) => `Delete “${title}”?`,
  confirmRemove: 'Delete',
  cancel: 'Cancel',
  error: (error: Error) => error.message,
}

/** Every word that the thread list shows or announces. */
export type ThreadListLabels = typeof threadListLabels
