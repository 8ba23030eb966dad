//! The model's Markdown, without anything that would run or load.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

fn is_web(address: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme))
}

/// Raw HTML becomes text, and an image its description.
pub fn as_html(text: &str) -> String {
    let mut links = Vec::new();
    let harmless = parse(text).filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => (*links.push_mut(is_web(dest_url))).then_some(event),
        Event::End(TagEnd::Link) => links.pop()?.then_some(event),
        other => Some(other),
    });
    let mut page = String::new();
    html::push_html(&mut page, harmless);
    page
}

/// Whether it can stand in a Markdown file as it is.
pub fn is_harmless(text: &str) -> bool {
    let mut parser = parse(text);
    let defines_links = parser.reference_definitions().iter().next().is_some();
    !defines_links
        && parser.all(|event| match event {
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => false,
            Event::Start(Tag::Link { dest_url, .. }) => is_web(&dest_url) || !dest_url.contains(':'),
            _ => true,
        })
}
