use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    byte_order_mark: bool,
}

/// Law: `encoding.encode(&text)` gives back exactly the bytes that were decoded.
#[derive(Debug)]
pub struct Decoded {
    /// With its own line endings, and without a byte-order mark.
    pub text: String,
    pub encoding: Encoding,
}

/// None for binary data.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let attempt = |charset: &'static encoding_rs::Encoding, mark_length: usize| {
        let text = charset.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])?;
        let encoding = Encoding { charset, byte_order_mark: mark_length > 0 };
        let exact =
            !text.contains('\0') && (charset == UTF_8 || encoding.encode(&text).is_ok_and(|again| again == bytes));
        exact.then(|| Decoded { text: text.into_owned(), encoding })
    };
    if let Some(decoded) = encoding_rs::Encoding::for_bom(bytes).and_then(|(charset, length)| attempt(charset, length))
    {
        return Some(decoded);
    }
    if memchr::memchr(0, bytes).is_some() {
        return None;
    }
    attempt(UTF_8, 0)
        .or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let start = encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
            let end = bytes.len().min(start + (64 << 10));
            detector.feed(&bytes[start..end], end == bytes.len());
            attempt(detector.guess(None, Utf8Detection::Deny), 0)
        })
        // Every byte has a character of its own here, so nothing is lost whatever the file is.
        .or_else(|| attempt(WINDOWS_1252, 0))
}

impl Default for Encoding {
    fn default() -> Self {
        Self { charset: UTF_8, byte_order_mark: false }
    }
}

impl Encoding {
    pub fn name(self) -> &'static str {
        if self.charset == UTF_8 && self.byte_order_mark { "UTF-8 with BOM" } else { self.charset.name() }
    }

    /// Fails with the first character that the encoding cannot hold.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        if self.charset == UTF_8 {
            return Ok([mark, text].concat().into_bytes());
        }
        if self.charset == UTF_16LE || self.charset == UTF_16BE {
            let order = if self.charset == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(mark.encode_utf16().chain(text.encode_utf16()).flat_map(order).collect());
        }
        let (bytes, _, lossy) = self.charset.encode(text);
        let is_foreign = |character: &char| self.charset.encode(character.encode_utf8(&mut [0; 4])).2;
        if lossy {
            Err(text.chars().find(is_foreign).unwrap_or(char::REPLACEMENT_CHARACTER))
        } else {
            Ok(bytes.into_owned())
        }
    }
}
