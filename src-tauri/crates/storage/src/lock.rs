use std::fs::{File, TryLockError};
use std::path::Path;

use crate::StorageError;

/// Excludes other threads and other processes alike. The system releases it when its process
/// dies, so a free lock also proves that its holder is gone.
#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    pub fn wait(path: &Path) -> Result<Self, StorageError> {
        let file = open(path)?;
        file.lock().map_err(StorageError::at(path))?;
        Ok(Self(file))
    }

    pub fn try_take(path: &Path) -> Result<Option<Self>, StorageError> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(StorageError::at(path)(error)),
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that is between fork and exec. If unlocking
        // fails, closing still follows.
        let _ = self.0.unlock();
    }
}

fn open(path: &Path) -> Result<File, StorageError> {
    File::options().create(true).truncate(false).write(true).open(path).map_err(StorageError::at(path))
}
