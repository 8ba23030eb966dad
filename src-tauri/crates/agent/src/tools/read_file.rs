use belay_protocol::{Error, ErrorCode, SeenFile};
use belay_workspace::{Access, TextFile};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ports::CallResult;
use crate::tool::{Action, Context, Inspects, Tool, count_of};

const DEFAULT_LINES: usize = 2000;
const LARGEST_WHOLE_READ: usize = 256 << 10;
const LARGEST_RESULT: usize = 64 << 10;

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    #[serde(alias = "file_path")]
    path: String,
    /// The first line, from 1. -20 reads the last twenty.
    offset: Option<i64>,
    /// How many lines.
    limit: Option<usize>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const DESCRIPTION: &str = "Read a text file. Lines come numbered, 2000 at most by default.";

    fn into_action(self) -> Action {
        Action::Inspects(Box::new(self))
    }
}

impl Inspects for ReadFile {
    fn run(&self, context: &Context) -> Result<CallResult, Error> {
        let paths = &context.workspace.paths;
        let path = paths.resolve(&self.path, Access::Read)?;
        let file = TextFile::read(paths.root(), &path)?;
        let total = file.text.lines().count();
        let size = || format!("{path} has {} ({} KB).", count_of(total, "line", "lines"), file.text.len() >> 10);
        if file.text.len() > LARGEST_WHOLE_READ && self.offset.is_none() && self.limit.is_none() {
            return Err(Error::new(ErrorCode::TooLarge, size(), "Read a part with offset and limit, or search it."));
        }
        let start = match self.offset.unwrap_or(1) {
            from_end @ ..0 => total.saturating_sub(from_end.unsigned_abs() as usize),
            line => (line as usize).saturating_sub(1),
        };
        if start >= total.max(1) {
            return Err(Error::new(ErrorCode::BadRequest, size(), "Give an offset within it."));
        }

        let (mut text, mut count) = (String::new(), 0);
        for line in file.text.lines().skip(start).take(self.limit.unwrap_or(DEFAULT_LINES).max(1)) {
            if count > 0 && text.len() + line.len() > LARGEST_RESULT {
                break;
            }
            count += 1;
            let (kept, rest) = line.split_at(line.floor_char_boundary(LARGEST_RESULT));
            let cut =
                if rest.is_empty() { String::new() } else { format!(" [{} more bytes in this line]", rest.len()) };
            text += &format!("{}\t{kept}{cut}\n", start + count);
        }
        if total == 0 {
            text += "The file is empty.";
        } else if start + count < total {
            text += &format!("[Lines {} to {} of {total}. Use offset for more.]", start + 1, start + count);
        }
        let mut result = CallResult::done(text, count_of(count, "line", "lines"));
        result.detail.seen = Some(SeenFile { path: path.to_string(), version: Some(file.version) });
        Ok(result)
    }
}
