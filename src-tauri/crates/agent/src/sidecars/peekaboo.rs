//! What Belay knows of `peekaboo`.

use belay_protocol::Error;
use serde_json::Value;

use super::words::{Table, Words, refused};

pub const PROGRAM: &str = "peekaboo";

const TABLE: Table = &[
    (
        "see image",
        "--app= --pid= --window-title= --window-id= --window-index= --screen-index= --mode= --path= --annotate --format= --retina",
    ),
    ("list", "--app= --pid="),
    ("click", "--on= --id= --coords= --snapshot= --app= --window-title= --window-id= --wait-for= --double --right"),
    ("type", "--text= --snapshot= --app= --window-title= --window-id= --return --tab= --escape --delete --clear"),
    ("press hotkey", "--keys= --count= --snapshot= --app= --window-title= --window-id="),
    ("scroll", "--direction= --amount= --on= --snapshot= --app= --window-title= --window-id="),
    (
        "move drag swipe",
        "--to= --id= --on= --coords= --from= --from-coords= --to-coords= --to-app= --modifiers= --snapshot= --app=",
    ),
    ("window menu", "--app= --window-title= --window-id= --item= --path= --x= --y= --width= --height="),
    ("app", "--app= --to= --wait-until-ready"),
];

/// The words for the program, and the file that a picture goes to. `place` checks a path that the model gave, and
/// names one if it gave none.
pub fn peekaboo_arguments(
    command: &str,
    place: impl FnOnce(Option<&str>) -> Result<String, Error>,
) -> Result<(Vec<String>, Option<String>), Error> {
    let (mut words, mut picture) = (Words::read(command, PROGRAM, TABLE)?, None);
    match words.subcommand.as_str() {
        "see" | "image" => {
            picture = Some(place(words.value("--path").map(|path| path.as_str()))?);
            words.set("--path", picture.clone());
        }
        "type" | "move" | "drag" | "swipe" => words.set("--profile", Some("human".to_owned())),
        "scroll" => words.set("--smooth", None),
        "app" if words.operands.iter().any(|operand| operand.contains('/')) => {
            return Err(refused("An app is named, not given by its path.".to_owned()));
        }
        _ => {}
    }
    words.set("--json", None);
    Ok((words.into_arguments(), picture))
}

pub fn describe(data: Value) -> String {
    if data.is_null() { "Done.".to_owned() } else { data.to_string() }
}
