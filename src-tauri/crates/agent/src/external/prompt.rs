use belay_model::Message;
use belay_process::cut_middle;
use serde_json::{Value, json};

const LONGEST_RECAP: usize = 48 << 10;
const LONGEST_PART: usize = 4 << 10;

/// The last of the messages, for `session/prompt`. With `recaps`, the agent is first told of those before it.
pub fn blocks(messages: &[Message], recaps: bool, takes_images: bool) -> Value {
    let Some((Message::User { text, images }, earlier)) = messages.split_last() else { return json!([]) };
    let retell = |message: &Message| match message {
        Message::User { text, .. } => Some(format!("User: {}", cut_middle(text, LONGEST_PART))),
        Message::Assistant(reply) => {
            let calls: String = reply
                .calls
                .iter()
                .map(|call| format!("\n(called {} {})", call.name, cut_middle(&call.arguments, 300)))
                .collect();
            Some(format!("You: {}{calls}", cut_middle(&reply.text, LONGEST_PART)))
        }
        _ => None,
    };
    let recap: Vec<_> = earlier.iter().filter(|_| recaps).filter_map(retell).collect();
    let recap = (!recap.is_empty()).then(|| {
        format!("[Note from Belay] The conversation so far:\n\n{}", cut_middle(&recap.join("\n\n"), LONGEST_RECAP))
    });
    let withheld = (!takes_images && !images.is_empty())
        .then(|| "[Note from Belay] The images are left out, as you do not take any.".to_owned());
    let texts =
        recap.into_iter().chain(withheld).chain([text.clone()]).map(|text| json!({ "type": "text", "text": text }));
    let images = images
        .iter()
        .filter(|_| takes_images)
        .map(|image| json!({ "type": "image", "mimeType": image.media_type, "data": image.data }));
    texts.chain(images).collect()
}
