//! A shell word, as far as its text alone tells what it will be.

use tree_sitter::Node;

#[derive(Clone, Default)]
pub struct Word {
    /// Without its quotes. None if it holds an expansion.
    pub text: Option<String>,
    /// It has a wildcard outside quotes.
    pub is_pattern: bool,
    /// What comes before its first expansion, where it has one.
    pub start: String,
}

impl Word {
    pub fn plain(text: Option<String>) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn read(node: Node<'_>, script: &str) -> Self {
        let start = script[node.byte_range()].split(['$', '`', '{']).next().unwrap_or_default();
        Self { start: start.replace(['"', '\''], ""), ..Self::read_whole(node, script) }
    }

    fn read_whole(node: Node<'_>, script: &str) -> Self {
        let source = &script[node.byte_range()];
        let children = || (0..node.named_child_count()).filter_map(|index| node.named_child(index as _));
        let plain = |text: String| Self::plain(Some(text));
        match node.kind() {
            "word" | "number" => Self {
                text: Some(unescape(source, |_| true)),
                is_pattern: source.contains(['*', '?', '[']),
                ..Self::default()
            },
            "raw_string" => plain(source.trim_matches('\'').to_owned()),
            "string" if children().all(|child| child.kind() == "string_content") => {
                let inner = source.get(1..source.len() - 1).unwrap_or_default();
                plain(unescape(inner, |character| matches!(character, '$' | '`' | '"' | '\\')))
            }
            "command_name" | "concatenation" => {
                let bare: String = children()
                    .filter(|child| child.kind() == "word")
                    .map(|child| &script[child.byte_range()])
                    .collect();
                let has_choices = bare.contains('{') && (bare.contains(',') || bare.contains(".."));
                let pieces: Vec<_> = children().map(|child| Self::read(child, script)).collect();
                Self {
                    is_pattern: pieces.iter().any(|piece| piece.is_pattern),
                    text: pieces
                        .into_iter()
                        .map(|piece| piece.text)
                        .collect::<Option<String>>()
                        .filter(|_| !has_choices),
                    ..Self::default()
                }
            }
            _ => Self::default(),
        }
    }

    /// Empty if it is not known.
    pub fn as_str(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// All that is known of it.
    pub fn beginning(&self) -> &str {
        self.text.as_deref().unwrap_or(&self.start)
    }

    pub fn is_option(&self) -> bool {
        self.as_str().len() > 1 && self.as_str().starts_with('-')
    }
}

fn unescape(source: &str, is_special: impl Fn(char) -> bool) -> String {
    let (mut text, mut characters) = (String::new(), source.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next_if(|next| is_special(*next)) } else { None };
        text.push(escaped.unwrap_or(character));
    }
    text
}

/// A program's name without its folder.
pub fn program_name(word: &Word) -> &str {
    word.as_str().rsplit('/').next().unwrap_or_default().trim_end_matches(".exe")
}

/// Whether one of the `long` options is given, or one of the `short` letters, alone or in a cluster.
pub fn has_option(words: &[Word], short: &str, long: &[&str]) -> bool {
    words.iter().map(Word::as_str).take_while(|word| *word != "--").any(|word| match word.strip_prefix("--") {
        Some(name) => long.contains(&name.split('=').next().unwrap_or_default()),
        None => word.strip_prefix('-').is_some_and(|letters| letters.contains(|letter| short.contains(letter))),
    })
}

/// The words that are not options.
pub fn operands(words: &[Word]) -> Vec<&Word> {
    let end = words.iter().position(|word| word.as_str() == "--").unwrap_or(words.len());
    words[..end].iter().filter(|word| !word.is_option()).chain(words.iter().skip(end + 1)).collect()
}

/// What follows the leading options. Those in `with_value` take the next word too.
pub fn after_options<'words>(mut words: &'words [Word], with_value: &[&str]) -> &'words [Word] {
    while let [first, rest @ ..] = words
        && first.is_option()
    {
        words = if with_value.contains(&first.as_str()) { rest.get(1..).unwrap_or_default() } else { rest };
        if first.as_str() == "--" {
            break;
        }
    }
    words
}
