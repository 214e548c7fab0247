/** For `page.evaluate`: everything in one IndexedDB store, as one text. */
export const readStore = ([databaseName, storeName]) =>
  new Promise((resolve) => {
    indexedDB.open(databaseName).onsuccess = ({ target: { result: database } }) => {
      database.transaction(storeName).objectStore(storeName).getAll().onsuccess = ({ target }) => {
        database.close()
        resolve(target.result.join())
      }
    }
  })
