use std::io;
use std::path::{Path, PathBuf};

use belay_protocol::{Error, ErrorCode};
use belay_storage::StorageError;

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("{address} could not be reached: {cause}.")]
    Unreachable { address: String, cause: String },
    #[error("{address} answered HTTP {status}.")]
    Status { address: String, status: u16 },
    #[error("The download from {address} broke off: {cause}.")]
    BrokeOff { address: String, cause: String },
    #[error("{0} did not answer with the expected list.")]
    Unexpected(String),
    #[error("No digest is published for {0}, so it cannot be verified and was not downloaded.")]
    NoDigest(String),
    #[error("{0} does not have its published size and digest, and was deleted.")]
    WrongDigest(String),
    #[error("GitHub has reached its limit on requests from this address.")]
    RateLimit,
    #[error("The download needs {} MB more, and the disk has {} MB free.", .needed / 1_000_000, .free / 1_000_000)]
    NoRoom { needed: u64, free: u64 },
    #[error("{0} is being downloaded already.")]
    Busy(String),
    #[error("There is no download of {0} for this system.")]
    NoAsset(String),
    #[error("{name} could not be unpacked: {cause}.")]
    Archive { name: String, cause: String },
    #[error("{0:?} is neither a model's name on Hugging Face nor an absolute path.")]
    BadSource(String),
    #[error("Hugging Face has no public model {0}.")]
    UnknownModel(String),
    #[error("The model {0} is gated, or the token was refused.")]
    Gated(String),
    #[error("{place} holds no GGUF model.")]
    NoModel { place: String },
    #[error("{place} has no single model that fits. It has: {}.", .choices.join(", "))]
    Undecided { place: String, choices: Vec<String> },
    #[error("The part {0} of the model is missing.")]
    MissingPart(String),
    #[error("{} is not a GGUF file.", .0.display())]
    NotGguf(PathBuf),
    #[error("{} could not be used: {source}.", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl DownloadError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

impl From<DownloadError> for Error {
    fn from(error: DownloadError) -> Self {
        use DownloadError::*;
        let message = error.to_string();
        let (code, hint) = match error {
            Storage(error) => return error.into(),
            Unreachable { .. } | BrokeOff { .. } => (
                ErrorCode::DownloadFailed,
                "Check the connection and any proxy, and try again. It goes on from where it stopped.",
            ),
            Status { .. } | Unexpected(_) | WrongDigest(_) | Archive { .. } => {
                (ErrorCode::DownloadFailed, "Try again later.")
            }
            NoDigest(_) | NoAsset(_) => {
                (ErrorCode::DownloadFailed, "Get it yourself from a source that you trust; Belay takes it from there.")
            }
            RateLimit => (ErrorCode::DownloadFailed, "Try again in an hour, or put the program on the PATH yourself."),
            NoRoom { .. } => (ErrorCode::IoError, "Free some space, or choose a smaller model."),
            Busy(_) => (ErrorCode::Busy, "Wait for that download, or cancel it."),
            BadSource(_) => (
                ErrorCode::BadRequest,
                "Give OWNER/REPOSITORY, with :QUANTIZATION if you like, or the path of a GGUF file.",
            ),
            UnknownModel(_) => (ErrorCode::NotFound, "Check its spelling. For a private one, set HF_TOKEN."),
            Gated(_) => (
                ErrorCode::DownloadFailed,
                "Accept its terms on Hugging Face, and set HF_TOKEN to a token of that account.",
            ),
            NoModel { .. } | NotGguf(_) | MissingPart(_) => (
                ErrorCode::NotFound,
                "Choose a whole model in the GGUF format. Such a repository's name usually ends in -GGUF.",
            ),
            Undecided { .. } => (ErrorCode::BadRequest, "Name one of those files after a slash."),
            Io { .. } => (ErrorCode::IoError, "Check the path, and that the disk has room."),
        };
        Error::new(code, message, hint)
    }
}
