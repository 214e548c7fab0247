export { indexedDbStorage, type IndexedDbStorage, type IndexedDbStorageOptions } from './indexed-db.js'
