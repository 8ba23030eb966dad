//! Exact texts by the start of their SHA-256, in a folder that goes when its owner does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take, Write};
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::StorageError;
use crate::files::create_private_folder;

const ID_LENGTH: usize = 10;

/// A stretch of a stored text, which has an id of its own and takes no room.
#[derive(Serialize, Deserialize)]
struct Part {
    whole: String,
    bytes: Range<u64>,
}

/// A text is the file `ID`, and a part the JSON file `ID.part`.
#[derive(Clone)]
pub struct Originals {
    folder: PathBuf,
}

impl Originals {
    pub fn new(owner: PathBuf) -> Self {
        // The number is the format's.
        Self { folder: owner.join("originals-1") }
    }

    pub fn put(&self, text: impl Read) -> Result<String, StorageError> {
        create_private_folder(&self.folder)?;
        let write = || {
            let mut staged = tempfile::NamedTempFile::new_in(&self.folder)?;
            let id = copy_and_name(text, staged.as_file_mut())?;
            staged.persist(self.folder.join(&id)).map(|_| id).map_err(|error| error.error)
        };
        write().map_err(StorageError::at(&self.folder))
    }

    /// Names some bytes of the text `id`.
    pub fn put_part(&self, id: &str, bytes: Range<u64>) -> Result<String, StorageError> {
        let write = || {
            let outer = self.locate(id)?.ok_or(io::ErrorKind::NotFound)?;
            let part = Part { bytes: outer.bytes.start + bytes.start..outer.bytes.start + bytes.end, ..outer };
            let id = copy_and_name(self.read(&part)?, &mut io::sink())?;
            std::fs::write(self.folder.join(format!("{id}.part")), serde_json::to_vec(&part)?).map(|()| id)
        };
        write().map_err(StorageError::at(&self.folder))
    }

    /// None for an id that is not here. The reader's limit is the text's length.
    pub fn open(&self, id: &str) -> Result<Option<Take<File>>, StorageError> {
        let open = || self.locate(id)?.map(|part| self.read(&part)).transpose();
        open().map_err(StorageError::at(&self.folder))
    }

    fn locate(&self, id: &str) -> io::Result<Option<Part>> {
        if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        if let Ok(found) = std::fs::metadata(self.folder.join(id)) {
            return Ok(Some(Part { whole: id.to_owned(), bytes: 0..found.len() }));
        }
        match std::fs::read(self.folder.join(format!("{id}.part"))) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => Ok(Some(serde_json::from_slice(&other?)?)),
        }
    }

    fn read(&self, part: &Part) -> io::Result<Take<File>> {
        let mut file = File::open(self.folder.join(&part.whole))?;
        file.seek(SeekFrom::Start(part.bytes.start))?;
        Ok(file.take(part.bytes.end - part.bytes.start))
    }
}

fn copy_and_name(mut text: impl Read, copy: &mut impl Write) -> io::Result<String> {
    let (mut hash, mut block) = (Sha256::new(), Vec::new());
    while text.by_ref().take(256 << 10).read_to_end(&mut block)? > 0 {
        hash.update(&block);
        copy.write_all(&block)?;
        block.clear();
    }
    Ok(hash.finalize().iter().take(ID_LENGTH / 2).map(|byte| format!("{byte:02x}")).collect())
}
