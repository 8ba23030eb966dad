//! The seven operations that write, as tools. They answer in JSON.

use belay_workspace::operations::*;

use super::written::written;
use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Offer, Tool};

async fn operate(operation: impl Operation + Send + Sync + 'static, call: &Call<'_>) -> Result<CallResult, Halt> {
    let (answer, finished) = call.write(operation.git(), move |editor| operation.apply(editor)).await?;
    call.inspect(move |context| {
        let mut result = written(context, &finished, &[]);
        // What the model has seen of a file holds under its new name, and no longer under the old.
        if let Some((from, to)) = answer["from"].as_str().zip(answer["to"].as_str()) {
            result.detail.seen_files = context.knowledge.lock().after_move(from, to);
        }
        Ok(CallResult { text: complete(answer, &finished).to_string(), ..result })
    })
    .await
}

const fn in_both_sets(name: &'static str, description: &'static str) -> Declaration {
    Declaration { name, description, standard: Offer::OnDemand, compact: Offer::AtFirst, ..Declaration::FILE_WRITER }
}

macro_rules! tools {
    ($($operation:ty => $declaration:expr;)*) => {$(
        impl Tool for $operation {
            const DECLARATION: Declaration = $declaration;

            async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
                operate(self, call).await
            }
        }
    )*};
}

tools! {
    CreateFile => Declaration::FILE_WRITER.for_compact("create_file", "Write a whole file.", "edit_file");
    ModifyFile => Declaration::FILE_WRITER.for_compact("modify_file", "Replace the first old_text in a file with new_text.", "edit_file");
    MoveFile => in_both_sets("move_file", "Move or rename a file.");
    DeleteFile => Declaration { standard: Offer::AtFirst, ..in_both_sets("delete_file", "Delete one file.") };
    CreateDirectory => in_both_sets("create_directory", "Create a folder.");
    MoveDirectory => in_both_sets("move_directory", "Move or rename a folder.");
    DeleteDirectory => in_both_sets("delete_directory", "Delete an empty folder.");
}
