//! A call's result, as text and at most one image.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use belay_protocol::Image;
use belay_workspace::read_image;
use serde_json::Value;

pub struct Content {
    pub text: String,
    pub image: Option<Image>,
    pub failed: bool,
}

pub fn read_result(result: &Value) -> Content {
    let (mut parts, mut image) = (Vec::new(), None);
    for item in result["content"].as_array().into_iter().flatten() {
        let (kind, inner) = (item["type"].as_str().unwrap_or("unknown"), item.get("resource").unwrap_or(item));
        let field = |name: &str| inner[name].as_str().unwrap_or_default();
        parts.push(match kind {
            "text" => field("text").to_owned(),
            "resource_link" => {
                format!("[Link: {} {}] {}", field("name"), field("uri"), field("description")).trim_end().to_owned()
            }
            "resource" if inner["text"].is_string() => format!("[Resource: {}]\n{}", field("uri"), field("text")),
            _ if kind != "image" && !field("mimeType").starts_with("image/") => {
                format!("[Left out: {}]", [kind, field("mimeType"), field("uri")].join(" ").trim_end())
            }
            _ if image.is_some() => "[Left out: one more image]".to_owned(),
            _ => {
                let bytes = BASE64_STANDARD.decode(inner["data"].as_str().unwrap_or(field("blob")).trim());
                match bytes.map_err(|_| "an image that cannot be decoded".to_owned()).and_then(read_image) {
                    Ok((read, description)) => {
                        image = Some(read);
                        format!("[Attached: {description}]")
                    }
                    Err(what) => format!("[Left out: {what}]"),
                }
            }
        });
    }
    // Most servers give it as text too, and some wrap a plain answer as `result`.
    let structured = &result["structuredContent"];
    let says_it = |text: &String| {
        let said = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.as_str()));
        said == *structured
            || structured
                .as_object()
                .is_some_and(|fields| fields.len() == 1 && fields.values().all(|only| *only == said || only == text))
    };
    if !structured.is_null() && !parts.iter().any(says_it) {
        parts.push(structured.to_string());
    }
    let text = Some(parts.join("\n")).filter(|text| !text.trim().is_empty());
    Content {
        text: text.unwrap_or_else(|| "The tool gave no content.".to_owned()),
        image,
        failed: result["isError"] == true,
    }
}
