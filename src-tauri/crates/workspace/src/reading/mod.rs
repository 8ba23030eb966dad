//! Any file, as something that a model can be shown.

mod images;
mod lines;
mod notebook;
mod pdf;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use belay_history::text::decode;
use belay_protocol::Image;
pub use lines::{Source, Window};
pub use pdf::{read_pdf_if_asked, text_of as read_pdf};

use crate::Result;
use crate::error::WorkspaceError;
use crate::text_file::{MAX_TEXT_BYTES, regular_size, version_of};

/// A larger text is read from the disk in pieces.
const LARGEST_HELD: u64 = 8 << 20;

/// As a model can be sent it, with its description. The error completes "It is".
pub fn read_image(bytes: Vec<u8>) -> Result<(Image, String), String> {
    let format = images::format_of(&bytes).ok_or("an image that is not JPEG, PNG, GIF or WebP")?;
    images::prepare(bytes, format)
}

pub enum Readable {
    /// A huge file has no version.
    Text { source: Source, bytes: u64, version: Option<String> },
    /// The text of a PDF or a notebook, which is not the file's own.
    Rendered(Source),
    /// With its description.
    Image(Image, String),
}

impl Readable {
    /// With `render` off, a notebook is its JSON, and a PDF or an image is binary.
    pub fn open(location: &Path, name: &str, render: bool, stopped: &dyn Fn() -> bool) -> Result<Self> {
        let size = regular_size(location, name)?;
        let read = |most: u64| {
            let mut bytes = Vec::with_capacity(size.min(most) as usize + 1);
            File::open(location)
                .and_then(|file| file.take(most).read_to_end(&mut bytes))
                .map_err(WorkspaceError::reading(name))?;
            Ok::<_, WorkspaceError>(bytes)
        };
        let unusable = |what: String| WorkspaceError::NotText { path: name.to_owned(), what };
        let whole = |kind: &str| match size > MAX_TEXT_BYTES {
            true => {
                Err(unusable(format!("{kind} of {} MiB, over the limit of {} MiB", size >> 20, MAX_TEXT_BYTES >> 20)))
            }
            false => read(MAX_TEXT_BYTES),
        };
        let start = read(if size > LARGEST_HELD { 64 << 10 } else { LARGEST_HELD })?;
        let has_suffix = |suffix: &str| name.to_lowercase().ends_with(suffix);
        if render && (start.starts_with(b"%PDF-") || has_suffix(".pdf")) {
            return Ok(Self::Rendered(Source::Held(pdf::text_of(whole("a PDF")?, stopped).map_err(unusable)?)));
        }
        if render && has_suffix(".ipynb") {
            return Ok(Self::Rendered(Source::Held(notebook::render(&whole("a notebook")?).map_err(unusable)?)));
        }
        if let Some(format) = images::format_of(&start).filter(|_| render) {
            let (image, description) = images::prepare(whole("an image")?, format).map_err(unusable)?;
            return Ok(Self::Image(image, description));
        }
        let binary = || WorkspaceError::Binary { path: name.to_owned(), bytes: size };
        if size <= LARGEST_HELD {
            let text = decode(&start).ok_or_else(binary)?.text;
            return Ok(Self::Text { source: Source::Held(text), bytes: size, version: Some(version_of(&start)) });
        }
        let wide = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
        match wide || memchr::memchr(0, &start).is_none() {
            true => Ok(Self::Text {
                source: Source::OnDisk { location: location.to_owned(), wide },
                bytes: size,
                version: None,
            }),
            false => Err(binary()),
        }
    }
}
